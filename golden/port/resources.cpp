#include "golden/port/resources.h"

#include "core/codecs/textures/shipped_texture.h"

namespace tessera::port {
namespace {

struct GlFormat {
    GLenum internal, layout, type;
};

GlFormat gl_format(Format format) {
    switch (format) {
        case Format::r8: return {GL_R8, GL_RED, GL_UNSIGNED_BYTE};
        case Format::rg8: return {GL_RG8, GL_RG, GL_UNSIGNED_BYTE};
        case Format::rgba8: return {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE};
        case Format::rgba8_srgb: return {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE};
        case Format::rgba16: return {GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT};
        case Format::rgb10a2: return {GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV};
        case Format::r11g11b10f: return {GL_R11F_G11F_B10F, GL_RGB, GL_UNSIGNED_INT_10F_11F_11F_REV};
        case Format::r16f: return {GL_R16F, GL_RED, GL_HALF_FLOAT};
        case Format::rg16f: return {GL_RG16F, GL_RG, GL_HALF_FLOAT};
        case Format::rgba16f: return {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT};
        case Format::r32f: return {GL_R32F, GL_RED, GL_FLOAT};
        case Format::rg32f: return {GL_RG32F, GL_RG, GL_FLOAT};
        case Format::rgba32f: return {GL_RGBA32F, GL_RGBA, GL_FLOAT};
        case Format::r32ui: return {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT};
        case Format::d32f: return {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT};
        case Format::d16: return {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_FLOAT};
        case Format::d24_s8: return {GL_DEPTH24_STENCIL8, GL_DEPTH_COMPONENT, GL_FLOAT};
        case Format::bgra8: return {GL_RGBA8, GL_BGRA, GL_UNSIGNED_BYTE};
        case Format::bgra8_srgb: return {GL_SRGB8_ALPHA8, GL_BGRA, GL_UNSIGNED_BYTE};
        case Format::rgb10a2ui: return {GL_RGB10_A2UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT_2_10_10_10_REV};
        case Format::r16: return {GL_R16, GL_RED, GL_UNSIGNED_SHORT};
        case Format::rg16: return {GL_RG16, GL_RG, GL_UNSIGNED_SHORT};
        case Format::r8_snorm: return {GL_R8_SNORM, GL_RED, GL_BYTE};
        case Format::rg8_snorm: return {GL_RG8_SNORM, GL_RG, GL_BYTE};
        case Format::rgba8_snorm: return {GL_RGBA8_SNORM, GL_RGBA, GL_BYTE};
        case Format::r16_snorm: return {GL_R16_SNORM, GL_RED, GL_SHORT};
        case Format::rg16_snorm: return {GL_RG16_SNORM, GL_RG, GL_SHORT};
        case Format::rgba16_snorm: return {GL_RGBA16_SNORM, GL_RGBA, GL_SHORT};
        case Format::r8ui: return {GL_R8UI, GL_RED_INTEGER, GL_UNSIGNED_BYTE};
        case Format::rg8ui: return {GL_RG8UI, GL_RG_INTEGER, GL_UNSIGNED_BYTE};
        case Format::rgba8ui: return {GL_RGBA8UI, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE};
        case Format::r16ui: return {GL_R16UI, GL_RED_INTEGER, GL_UNSIGNED_SHORT};
        case Format::rg16ui: return {GL_RG16UI, GL_RG_INTEGER, GL_UNSIGNED_SHORT};
        case Format::rgba16ui: return {GL_RGBA16UI, GL_RGBA_INTEGER, GL_UNSIGNED_SHORT};
        case Format::rg32ui: return {GL_RG32UI, GL_RG_INTEGER, GL_UNSIGNED_INT};
        case Format::rgba32ui: return {GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT};
        case Format::r8i: return {GL_R8I, GL_RED_INTEGER, GL_BYTE};
        case Format::rg8i: return {GL_RG8I, GL_RG_INTEGER, GL_BYTE};
        case Format::rgba8i: return {GL_RGBA8I, GL_RGBA_INTEGER, GL_BYTE};
        case Format::r16i: return {GL_R16I, GL_RED_INTEGER, GL_SHORT};
        case Format::rg16i: return {GL_RG16I, GL_RG_INTEGER, GL_SHORT};
        case Format::rgba16i: return {GL_RGBA16I, GL_RGBA_INTEGER, GL_SHORT};
        case Format::r32i: return {GL_R32I, GL_RED_INTEGER, GL_INT};
        case Format::rg32i: return {GL_RG32I, GL_RG_INTEGER, GL_INT};
        case Format::rgba32i: return {GL_RGBA32I, GL_RGBA_INTEGER, GL_INT};
        case Format::d32f_s8: break;
    }
    return {GL_DEPTH32F_STENCIL8, GL_DEPTH_COMPONENT, GL_FLOAT};
}

GLenum depth_attachment(Format format) {
    return has_stencil(format) ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT;
}

/// Whether OpenGL can take the image's blocks. Of volumes it takes only BC6H and BC7.
bool goes_in_blocks(const Image& image) {
    const std::optional<BlockFormat> blocks = block_format_of(image);
    return blocks && (image.desc().kind != ImageKind::volume || *blocks >= BlockFormat::bc6h);
}

GLenum internal_format(const Image& image) {
    if (!goes_in_blocks(image)) return gl_format(image.format()).internal;
    // The core profile's header lacks the sRGB forms of S3TC, which every desktop driver has.
    enum : GLenum { srgb_dxt1 = 0x8c4c, srgb_alpha_dxt1, srgb_alpha_dxt3, srgb_alpha_dxt5 };
    const auto colors = [&](GLenum linear, GLenum srgb) { return is_srgb(image.format()) ? srgb : linear; };
    switch (image.shipped()->block_format.value_or(BlockFormat::bc7)) {
        case BlockFormat::bc1: return colors(GL_COMPRESSED_RGBA_S3TC_DXT1_EXT, srgb_alpha_dxt1);
        case BlockFormat::bc1_opaque: return colors(GL_COMPRESSED_RGB_S3TC_DXT1_EXT, srgb_dxt1);
        case BlockFormat::bc2: return colors(GL_COMPRESSED_RGBA_S3TC_DXT3_EXT, srgb_alpha_dxt3);
        case BlockFormat::bc3: return colors(GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, srgb_alpha_dxt5);
        case BlockFormat::bc4: return GL_COMPRESSED_RED_RGTC1;
        case BlockFormat::bc4_snorm: return GL_COMPRESSED_SIGNED_RED_RGTC1;
        case BlockFormat::bc5: return GL_COMPRESSED_RG_RGTC2;
        case BlockFormat::bc5_snorm: return GL_COMPRESSED_SIGNED_RG_RGTC2;
        case BlockFormat::bc6h: return GL_COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT;
        case BlockFormat::bc6h_signed: return GL_COMPRESSED_RGB_BPTC_SIGNED_FLOAT;
        case BlockFormat::bc7: break;
    }
    return colors(GL_COMPRESSED_RGBA_BPTC_UNORM, GL_COMPRESSED_SRGB_ALPHA_BPTC_UNORM);
}

void upload_blocks(GLuint name, const Image& image) {
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    for (int index = 0; index < image.desc().levels; ++index) {
        const Image::Level& level = image.level(index);
        const std::string& blocks = image.shipped()->blocks[index];
        const auto bytes = static_cast<GLsizei>(blocks.size());
        if (image.desc().kind == ImageKind::flat) {
            glCompressedTextureSubImage2D(name, index, 0, 0, level.width, level.height, internal_format(image), bytes,
                                          blocks.data());
        } else {
            glCompressedTextureSubImage3D(name, index, 0, 0, 0, level.width, level.height, level.layers,
                                          internal_format(image), bytes, blocks.data());
        }
    }
}

void download_plane(GLuint name, Subresource part, GLenum layout, GLenum type, const Plane& plane) {
    glPixelStorei(GL_PACK_ROW_LENGTH, static_cast<GLint>(plane.pitch / plane.pixel_bytes));
    glGetTextureSubImage(name, part.level, 0, 0, part.layer, plane.width, plane.height, 1, layout, type,
                         static_cast<GLsizei>(plane.sample_stride), plane.pixels);
}

void set_border_color(GLuint sampler, Format format, const Vec4f& color) {
    if (!is_integer(format))
        return glSamplerParameterfv(sampler, GL_TEXTURE_BORDER_COLOR,
                                    std::bit_cast<std::array<float, 4>>(color).data());
    // A texel of the format limits the numbers to its range.
    Image texel({.format = format});
    texel.write_row(0, {&color, 1});
    IntegerPixel numbers;
    texel.read_integer_row(0, {&numbers, 1});
    const auto words = std::bit_cast<std::array<GLint, 4>>(Vector<GLint, 4>(numbers));
    glSamplerParameterIiv(sampler, GL_TEXTURE_BORDER_COLOR, words.data());
}

void upload_pixels(GLuint name, const Image& image) {
    const GlFormat format = gl_format(image.format());
    for (int level = 0; level < image.desc().levels; ++level) {
        glPixelStorei(GL_UNPACK_ROW_LENGTH, image.level(level).row_stride);
        for (int layer = 0; layer < image.level(level).layers; ++layer) {
            const Plane plane = image.plane({level, layer});
            if (image.desc().kind == ImageKind::flat) {
                glTextureSubImage2D(name, level, 0, 0, plane.width, plane.height, format.layout, format.type,
                                    plane.pixels);
            } else {
                glTextureSubImage3D(name, level, 0, 0, layer, plane.width, plane.height, 1, format.layout, format.type,
                                    plane.pixels);
            }
        }
    }
}

}  // namespace

GLenum gl_compare(Compare compare) { return GL_NEVER + static_cast<GLenum>(compare); }

GLenum storable_format(Format format) { return gl_format(without_srgb(format)).internal; }

GLenum texture_target(const ImageDesc& desc) {
    constexpr GLenum by_kind[] = {GL_TEXTURE_2D, GL_TEXTURE_CUBE_MAP, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_3D};
    return desc.samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE : by_kind[static_cast<int>(desc.kind)];
}

void resolve(GLuint from, GLuint to, const ImageDesc& desc) {
    const GLbitfield parts = !is_depth(desc.format)
                                 ? GL_COLOR_BUFFER_BIT
                                 : GL_DEPTH_BUFFER_BIT | (has_stencil(desc.format) ? GL_STENCIL_BUFFER_BIT : 0);
    const bool scissored = glIsEnabled(GL_SCISSOR_TEST) == GL_TRUE;
    glDisable(GL_SCISSOR_TEST);
    glBlitNamedFramebuffer(from, to, 0, 0, desc.width, desc.height, 0, 0, desc.width, desc.height, parts, GL_NEAREST);
    if (scissored) glEnable(GL_SCISSOR_TEST);
}

Resources::~Resources() {
    for (const auto& [name, destroy] : owned_) destroy(1, &name);
}

GLuint Resources::create(void (*make)(GLsizei, GLuint*), Delete destroy) {
    GLuint name = 0;
    make(1, &name);
    return owned_.emplace_back(name, destroy).first;
}

GLuint Resources::allocate(const ImageDesc& desc, GLenum format) {
    GLuint name = 0;
    glCreateTextures(texture_target(desc), 1, &name);
    owned_.emplace_back(name, glDeleteTextures);
    if (desc.samples > 1) {
        glTextureStorage2DMultisample(name, desc.samples, format, desc.width, desc.height, GL_TRUE);
    } else if (desc.kind == ImageKind::flat || desc.kind == ImageKind::cube) {
        glTextureStorage2D(name, desc.levels, format, desc.width, desc.height);
    } else {
        glTextureStorage3D(name, desc.levels, format, desc.width, desc.height, desc.layers);
    }
    return name;
}

GLuint Resources::texture(const Image& image) {
    GLuint& name = names_[&image];
    if (name != 0) return name;
    name = allocate(image.desc(), internal_format(image));
    if (goes_in_blocks(image)) {
        upload_blocks(name, image);
    } else if (image.desc().samples == 1 && !has_stencil(image.format())) {
        // The rest are only ever targets, which a frame clears before it reads them.
        upload_pixels(name, image);
    }
    return name;
}

GLuint Resources::plain_texture(const Image& image) {
    if (!goes_in_blocks(image)) return texture(image);
    GLuint& name = decoded_[&image];
    if (name != 0) return name;
    const GlFormat format = gl_format(image.format());
    const Image decoded(image.desc());
    for (int level = 0; level < image.desc().levels; ++level) {
        for (int layer = 0; layer < image.level(level).layers; ++layer)
            download_plane(texture(image), {level, layer}, format.layout, format.type, decoded.plane({level, layer}));
    }
    name = allocate(image.desc(), format.internal);
    upload_pixels(name, decoded);
    return name;
}

GLuint Resources::view(const TextureBinding& binding, PropertyType type) {
    const Image& image = *binding.image;
    const ImageDesc& desc = image.desc();
    const bool one_layer = type == PropertyType::texture || type == PropertyType::output_image;
    const GLenum target = desc.samples > 1                      ? GL_TEXTURE_2D_MULTISAMPLE
                          : one_layer                           ? GL_TEXTURE_2D
                          : type == PropertyType::texture_array ? GL_TEXTURE_2D_ARRAY
                                                                : texture_target(desc);
    if (type != PropertyType::output_image && target == texture_target(desc) && binding.visible_levels() == desc.levels)
        return texture(image);

    GLuint& name = views_[{&image, type, binding.first.level, binding.first.layer, binding.visible_levels()}];
    if (name != 0) return name;
    name = create(glGenTextures, glDeleteTextures);
    glTextureView(name, target, texture(image),
                  type == PropertyType::output_image ? storable_format(desc.format) : internal_format(image),
                  binding.first.level, binding.visible_levels(), one_layer ? binding.first.layer : 0,
                  one_layer || desc.kind == ImageKind::volume ? 1 : desc.layers);
    return name;
}

GLuint Resources::sampler(Sampler sampler, Format format, bool compares) {
    // OpenGL would read nothing from integers through a filter that blends.
    if (is_integer(format)) {
        sampler.magnify = sampler.minify = Filter::point;
        sampler.mip = std::min(sampler.mip, MipFilter::nearest);
        sampler.anisotropy = 1;
    }
    for (const auto& [known, known_format, known_compares, name] : samplers_) {
        if (known == sampler && known_format == format && known_compares == compares) return name;
    }
    constexpr GLint minify[2][3] = {{GL_NEAREST, GL_NEAREST_MIPMAP_NEAREST, GL_NEAREST_MIPMAP_LINEAR},
                                    {GL_LINEAR, GL_LINEAR_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_LINEAR}};
    constexpr GLint wraps[] = {GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT, GL_CLAMP_TO_BORDER,
                               GL_MIRROR_CLAMP_TO_EDGE};
    constexpr GLenum axes[] = {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R};
    const GLuint name = create(glCreateSamplers, glDeleteSamplers);
    glSamplerParameteri(name, GL_TEXTURE_MAG_FILTER, minify[static_cast<int>(sampler.magnify)][0]);
    glSamplerParameteri(name, GL_TEXTURE_MIN_FILTER,
                        minify[static_cast<int>(sampler.minify)][static_cast<int>(sampler.mip)]);
    for (int axis = 0; axis < 3; ++axis)
        glSamplerParameteri(name, axes[axis], wraps[static_cast<int>(sampler.wrap[axis])]);
    set_border_color(name, format, sampler.border_color);
    glSamplerParameterf(name, GL_TEXTURE_LOD_BIAS, sampler.level_bias);
    if (sampler.min_level != 0) glSamplerParameterf(name, GL_TEXTURE_MIN_LOD, sampler.min_level);
    glSamplerParameterf(name, GL_TEXTURE_MAX_LOD, sampler.max_level);
    if (sampler.anisotropy > 1)
        glSamplerParameterf(name, GL_TEXTURE_MAX_ANISOTROPY, static_cast<float>(sampler.anisotropy));
    glSamplerParameteri(name, GL_TEXTURE_COMPARE_MODE, compares ? GL_COMPARE_REF_TO_TEXTURE : GL_NONE);
    glSamplerParameteri(name, GL_TEXTURE_COMPARE_FUNC, static_cast<GLint>(gl_compare(sampler.compare)));
    samplers_.emplace_back(sampler, format, compares, name);
    return name;
}

GLuint Resources::upload(std::span<const std::byte> bytes) {
    const GLuint name = create(glCreateBuffers, glDeleteBuffers);
    glNamedBufferData(name, static_cast<GLsizeiptr>(bytes.size()), bytes.data(), GL_STATIC_DRAW);
    return name;
}

GLuint Resources::buffer(const Buffer& buffer) {
    GLuint& name = names_[&buffer];
    if (name == 0) name = upload(buffer.bytes());
    return name;
}

Buffer Resources::read_back(const Buffer& buffer) {
    Buffer copy(buffer.bytes().size());
    glGetNamedBufferSubData(this->buffer(buffer), 0, std::ssize(copy.bytes()), copy.bytes().data());
    return copy;
}

GLuint Resources::vertex_array(const Mesh* mesh) {
    GLuint& name = names_[mesh];
    if (name != 0) return name;
    name = create(glCreateVertexArrays, glDeleteVertexArrays);
    if (mesh == nullptr) return name;

    const MeshData& data = mesh->data();
    for (GLuint location = 0; location < std::size(standard_streams); ++location) {
        const VertexStream& stream = data.*standard_streams[location].member;
        if (stream.empty()) continue;
        glVertexArrayVertexBuffer(name, location, upload(std::as_bytes(std::span(stream.values))), 0,
                                  stream.components * 4);
        glVertexArrayAttribFormat(name, location, stream.components, GL_FLOAT, GL_FALSE, 0);
        glEnableVertexArrayAttrib(name, location);
    }
    if (!data.indices.empty()) glVertexArrayElementBuffer(name, upload(std::as_bytes(std::span(data.indices))));
    return name;
}

GLuint Resources::layers_of(const Image& image, int first, int count) {
    if (first == 0 && count == image.desc().layers) return texture(image);
    if (image.desc().kind == ImageKind::volume) throw Error("OpenGL binds either one layer of a volume, or all");
    const GLuint name = create(glGenTextures, glDeleteTextures);
    glTextureView(name, GL_TEXTURE_2D_ARRAY, texture(image), gl_format(image.format()).internal, 0, image.desc().levels,
                  first, count);
    return name;
}

GLuint Resources::framebuffer(const CommandList& list, const command::SetTargets& targets) {
    const GLuint name = create(glCreateFramebuffers, glDeleteFramebuffers);
    const auto attach = [&](GLenum point, const Attachment& attachment) {
        const Image& image = list[attachment.image];
        if (targets.layers > 1) {
            glNamedFramebufferTexture(name, point, layers_of(image, attachment.part.layer, targets.layers),
                                      attachment.part.level);
        } else if (image.desc().kind == ImageKind::flat) {
            glNamedFramebufferTexture(name, point, texture(image), attachment.part.level);
        } else {
            glNamedFramebufferTextureLayer(name, point, texture(image), attachment.part.level, attachment.part.layer);
        }
        return point;
    };
    std::array<GLenum, max_color_targets> outputs{};
    for (GLenum i = 0; i < outputs.size(); ++i)
        outputs[i] = targets.colors[i].image ? attach(GL_COLOR_ATTACHMENT0 + i, targets.colors[i]) : GL_NONE;
    const auto used = std::find_if(outputs.rbegin(), outputs.rend(), [](GLenum output) { return output != GL_NONE; });
    glNamedFramebufferDrawBuffers(name, static_cast<GLsizei>(outputs.rend() - used), outputs.data());
    if (targets.depth.image) attach(depth_attachment(list[targets.depth.image].format()), targets.depth);
    if (glCheckNamedFramebufferStatus(name, GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        throw Error("the driver cannot draw to these targets");
    return name;
}

GLuint Resources::resolved(const Image& image) {
    if (image.desc().samples == 1) return texture(image);
    GLuint copy = 0;
    glCreateTextures(GL_TEXTURE_2D, 1, &copy);
    owned_.emplace_back(copy, glDeleteTextures);
    glTextureStorage2D(copy, 1, gl_format(image.format()).internal, image.width(), image.height());
    const auto framebuffer_of = [&](GLuint attached) {
        const GLuint name = create(glCreateFramebuffers, glDeleteFramebuffers);
        glNamedFramebufferTexture(
            name, is_depth(image.format()) ? depth_attachment(image.format()) : GL_COLOR_ATTACHMENT0, attached, 0);
        return name;
    };
    resolve(framebuffer_of(texture(image)), framebuffer_of(copy), image.desc());
    return copy;
}

Image Resources::read_back(const Image& image, Subresource part) {
    Image copy({.format = image.format(), .width = image.plane(part).width, .height = image.plane(part).height});
    const GLuint source = resolved(image);
    download_plane(source, part, gl_format(image.format()).layout, gl_format(image.format()).type, copy.plane());
    if (has_stencil(image.format()))
        download_plane(source, part, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, copy.stencil_plane());
    check_errors("a read-back");
    return copy;
}

}  // namespace tessera::port
