#pragma once

#include <map>

#include <tessera/raster/command_list.h>

#include "golden/port/context.h"

namespace tessera::port {

GLenum gl_compare(Compare compare);
GLenum texture_target(const ImageDesc& desc);
/// What a kernel stores a format as. sRGB is stored as plain bytes.
GLenum storable_format(Format format);

/// From one framebuffer to another.
void resolve(GLuint from, GLuint to, const ImageDesc& desc);

/// OpenGL's copies of a command list's resources. Each is uploaded once, as it stands when it is first asked for.
class Resources {
public:
    Resources() = default;
    ~Resources();
    Resources(const Resources&) = delete;
    Resources& operator=(const Resources&) = delete;

    /// A texture from a block-compressed file is given to the driver in its blocks, for the GPU to decode.
    GLuint texture(const Image& image);
    /// The same, but never in blocks, so that any of its texels can be copied. The driver decodes them.
    GLuint plain_texture(const Image& image);
    /// The levels and layers that a property of this type sees.
    GLuint view(const TextureBinding& binding, PropertyType type);
    /// For a texture of this format.
    GLuint sampler(Sampler sampler, Format format, bool compares);
    GLuint buffer(const Buffer& buffer);
    /// A null mesh has no attributes.
    GLuint vertex_array(const Mesh* mesh);
    GLuint framebuffer(const CommandList& list, const command::SetTargets& targets);

    /// OpenGL's copy of one part, resolved, and with its stencil.
    Image read_back(const Image& image, Subresource part);
    Buffer read_back(const Buffer& buffer);

private:
    using Delete = void (*)(GLsizei, const GLuint*);
    GLuint create(void (*make)(GLsizei, GLuint*), Delete destroy);
    GLuint allocate(const ImageDesc& desc, GLenum format);
    GLuint upload(std::span<const std::byte> bytes);
    GLuint layers_of(const Image& image, int first, int count);
    GLuint resolved(const Image& image);

    std::map<const void*, GLuint> names_;
    std::map<const Image*, GLuint> decoded_;
    std::map<std::tuple<const Image*, PropertyType, int, int, int>, GLuint> views_;
    std::vector<std::tuple<Sampler, Format, bool, GLuint>> samplers_;
    std::vector<std::pair<GLuint, Delete>> owned_;
};

}  // namespace tessera::port
