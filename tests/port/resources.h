#pragma once

#include <map>

#include <tessera/raster/command_list.h>

#include "port/context.h"

namespace tessera::port {

GLenum gl_compare(Compare compare);
GLenum texture_target(const ImageDesc& desc);

/// OpenGL's copies of a command list's resources. Each is uploaded once, as it stands when it is first asked for.
class Resources {
public:
    Resources() = default;
    ~Resources();
    Resources(const Resources&) = delete;
    Resources& operator=(const Resources&) = delete;

    GLuint texture(const Image& image);
    GLuint sampler(const Sampler& sampler);
    GLuint buffer(const Buffer& buffer);
    /// A null mesh has no attributes.
    GLuint vertex_array(const Mesh* mesh);
    GLuint framebuffer(const CommandList& list, const command::SetTargets& targets);

    /// Level 0 of OpenGL's copy.
    Image read_back(const Image& image);

private:
    using Delete = void (*)(GLsizei, const GLuint*);
    GLuint create(void (*make)(GLsizei, GLuint*), Delete destroy);
    GLuint upload(std::span<const std::byte> bytes);

    std::map<const void*, GLuint> names_;
    std::vector<std::pair<GLuint, Delete>> owned_;
};

}  // namespace tessera::port
