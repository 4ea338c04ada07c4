#pragma once

#include <filesystem>

#include "golden/port/resources.h"

namespace tessera::port {

/// OpenGL ignores alpha to coverage at one sample, so there the shader is made to cut at an alpha of 0.5.
enum class AlphaCut { none, keeping_alpha, with_alpha_one };

/// The GLSL of programs that are C++ functors: see glsl/prelude.glsl.
class Programs {
public:
    Programs(Resources& resources, std::filesystem::path folder) : resources_(resources), folder_(std::move(folder)) {}
    ~Programs();
    Programs(const Programs&) = delete;
    Programs& operator=(const Programs&) = delete;

    /// Appends what binds the program with these constants, leaving out what the steps so far have already set. Throws
    /// if it has no GLSL, or that does not compile.
    void bind(const CommandList& list, Handle<Constants> constants, std::span<const std::byte> values, const Mesh* mesh,
              AlphaCut cut, Vec2i target_size, Steps& steps);
    /// After something else has bound a program.
    void forget_state();

private:
    GLuint linked(const Program& source, const std::string& variant);
    void bind_buffer(const std::string& name, const Buffer& buffer, Steps& steps);
    void bind_texture(const PropertyInfo& property, const TextureBinding& texture, GLuint unit, Steps& steps);
    void set_uniform(const std::string& name, GLenum type, const void* value, size_t bytes, Steps& steps);
    /// Whether a piece of OpenGL's state, named by a kind and two numbers, must be set to have this value.
    bool changes(GLenum kind, GLuint owner, GLuint index, std::string value);

    Resources& resources_;
    std::filesystem::path folder_;
    std::map<std::pair<std::string, std::string>, GLuint> programs_;
    GLuint current_ = 0;
    std::map<std::array<GLuint, 3>, std::string> state_;
};

}  // namespace tessera::port
