#pragma once

#include <functional>

#include "port/resources.h"

namespace tessera::port {

/// The GLSL of each of Tessera's programs is glsl/NAME.glsl. Its uniforms are named as the properties are.
class Programs {
public:
    explicit Programs(Resources& resources) : resources_(resources) {}
    ~Programs();
    Programs(const Programs&) = delete;
    Programs& operator=(const Programs&) = delete;

    /// Returns what binds the program with these constants. Throws if it has no GLSL, or that does not compile.
    std::function<void()> prepare(const CommandList& list, Handle<Constants> constants, Vec2i target_size);

private:
    GLuint linked(const std::string& name, const std::string& defines);

    Resources& resources_;
    std::map<std::pair<std::string, std::string>, GLuint> programs_;
};

}  // namespace tessera::port
