#include "golden/port/texture_copies.h"

namespace tessera::port {
namespace {

using Shape = portable::ImageType::Shape;

GLenum target_of(const portable::ImageType& type) {
    switch (type.shape) {
        case Shape::row: return type.is_arrayed ? GL_TEXTURE_1D_ARRAY : GL_TEXTURE_1D;
        case Shape::rectangle: return GL_TEXTURE_RECTANGLE;
        case Shape::volume: return GL_TEXTURE_3D;
        case Shape::cube: return type.is_arrayed ? GL_TEXTURE_CUBE_MAP_ARRAY : GL_TEXTURE_CUBE_MAP;
        default: break;
    }
    return type.is_multisampled ? GL_TEXTURE_2D_MULTISAMPLE : type.is_arrayed ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D;
}

/// Every API has a cube's faces the same way up.
bool is_turned(const portable::ImageType& type, Conventions conventions) {
    return counts_rows_upwards(conventions) && type.shape != Shape::cube && type.shape != Shape::row;
}

/// A part of an image, and the texture that copies it.
struct Mirror {
    const Image* image;
    GLuint original, copy;
    GLenum target;
    Subresource first;
    int levels;
    bool is_turned;

    Vec3i size(int level) const {
        const auto& table = image->level(first.level + level);
        const bool is_row = target == GL_TEXTURE_1D || target == GL_TEXTURE_1D_ARRAY;
        const bool has_one_layer = target == GL_TEXTURE_1D || target == GL_TEXTURE_2D ||
                                   target == GL_TEXTURE_RECTANGLE || target == GL_TEXTURE_2D_MULTISAMPLE;
        return {table.width, is_row ? 1 : table.height, has_one_layer ? 1 : table.layers - first.layer};
    }

    void allocate() const {
        GLint found = 0;
        glGetTextureLevelParameteriv(original, 0, GL_TEXTURE_INTERNAL_FORMAT, &found);
        const auto format = static_cast<GLenum>(found);
        const auto [width, height, layers] = std::bit_cast<std::array<int, 3>>(size(0));
        switch (target) {
            case GL_TEXTURE_1D: return glTextureStorage1D(copy, levels, format, width);
            case GL_TEXTURE_1D_ARRAY: return glTextureStorage2D(copy, levels, format, width, layers);
            case GL_TEXTURE_2D_MULTISAMPLE:
                return glTextureStorage2DMultisample(copy, image->desc().samples, format, width, height, GL_TRUE);
            case GL_TEXTURE_2D:
            case GL_TEXTURE_RECTANGLE: return glTextureStorage2D(copy, levels, format, width, height);
            default: return glTextureStorage3D(copy, levels, format, width, height, layers);
        }
    }

    /// A blit could turn it over at once, but would convert some formats and refuse others.
    void transfer(bool is_back) const {
        const GLenum own_target = texture_target(image->desc());
        for (int level = 0; level < levels; ++level) {
            const Vec3i extent = size(level);
            for (int row = 0; row < extent.y; ++row) {
                const int own_row = is_turned ? extent.y - 1 - row : row;
                if (is_back) {
                    glCopyImageSubData(copy, target, level, 0, row, 0, original, own_target, first.level + level, 0,
                                       own_row, first.layer, extent.x, 1, extent.z);
                } else {
                    glCopyImageSubData(original, own_target, first.level + level, 0, own_row, first.layer, copy, target,
                                       level, 0, row, 0, extent.x, 1, extent.z);
                }
            }
        }
    }
};

}  // namespace

TextureCopies::~TextureCopies() { glDeleteTextures(static_cast<GLsizei>(owned_.size()), owned_.data()); }

bool TextureCopies::needs_copy(const portable::ImageType& type, Conventions conventions) {
    return is_turned(type, conventions) || type.shape == Shape::row || type.shape == Shape::rectangle ||
           (type.shape == Shape::cube && type.is_arrayed);
}

GLuint TextureCopies::copy_of(const TextureBinding& binding, const portable::ImageType& type, Conventions conventions,
                              Steps& steps, Steps* afterwards) {
    const Image& image = *binding.image;
    const GLenum target = target_of(type);
    // A sampled array is seen whole.
    const Subresource first{binding.first.level, type.is_arrayed && afterwards == nullptr ? 0 : binding.first.layer};
    const int levels = target == GL_TEXTURE_RECTANGLE || afterwards != nullptr ? 1 : binding.visible_levels();
    Mirror mirror{&image, resources_.plain_texture(image), 0, target, first, levels, is_turned(type, conventions)};
    if (type.shape == Shape::row) mirror.levels = std::min<int>(levels, std::bit_width<unsigned>(mirror.size(0).x));
    Copy& copy = copies_[&image][{target, mirror.is_turned, first.level, first.layer, levels}];
    const bool is_new = copy.name == 0;
    if (is_new) glCreateTextures(target, 1, &copy.name);
    mirror.copy = copy.name;
    if (is_new) {
        owned_.push_back(copy.name);
        mirror.allocate();
    }
    if (!std::exchange(copy.is_current, true)) steps.emplace_back([mirror] { mirror.transfer(false); });
    if (afterwards != nullptr) afterwards->emplace_back([mirror] { mirror.transfer(true); });
    return copy.name;
}

GLuint TextureCopies::buffer_texture(const Buffer& buffer, const portable::ImageType& type) {
    glCreateTextures(GL_TEXTURE_BUFFER, 1, &owned_.emplace_back());
    glTextureBuffer(owned_.back(), buffer_format(type), resources_.buffer(buffer));
    return owned_.back();
}

void TextureCopies::note_changed(const Image& image) {
    for (auto& [key, copy] : copies_[&image]) copy.is_current = false;
}

GLenum buffer_format(const portable::ImageType& type) {
    constexpr GLenum formats[3][3] = {
        {GL_R32F, GL_RG32F, GL_RGBA32F}, {GL_R32I, GL_RG32I, GL_RGBA32I}, {GL_R32UI, GL_RG32UI, GL_RGBA32UI}};
    return formats[static_cast<int>(type.number)][type.buffer_channels / 2];
}

}  // namespace tessera::port
