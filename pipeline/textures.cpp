#include <algorithm>
#include <cmath>
#include <cstring>

#include <fmt/core.h>

#include <tessera/core/error.h>
#include <tessera/core/host_math.h>
#include <tessera/pipeline/textures.h>

#include "core/codecs/textures/shipped_texture.h"
#include "core/parallel/parallel.h"
#include "core/pixels/color_encoding.h"

namespace tessera {
namespace {

ImageDesc with_mips_if(bool wanted, ImageDesc desc) {
    desc.levels = wanted ? desc.full_mip_count() : 1;
    return desc;
}

/// `fill_row(texture, y, layer)` writes level 0.
template <class FillRow>
std::shared_ptr<Image> make_texture(const ImageDesc& desc, FillRow fill_row) {
    auto texture = std::make_shared<Image>(desc);
    parallel_bands(desc.layers, desc.height, [&](int layer, int top, int bottom) {
        for (int y = top; y < bottom; ++y) fill_row(*texture, y, layer);
    });
    generate_mips(*texture);
    return texture;
}

void copy_row(const Plane& source, const Plane& destination, int y) {
    std::memcpy(destination.at(0, y), source.at(0, y), static_cast<size_t>(source.width) * source.pixel_bytes);
}

/// No format holds 16-bit sRGB, so it is decoded to floats.
std::shared_ptr<Image> decode_wide_srgb(std::span<const Image> layers, const ImageDesc& desc) {
    constexpr int largest = 65535;
    std::vector<float> linear(largest + 1);
    for (int code = 0; code <= largest; ++code)
        linear[code] = static_cast<float>(host::srgb_to_linear(code / double{largest}));
    return make_texture(desc, [&](Image& texture, int y, int layer) {
        std::vector<Vec4f> row(texture.width());
        layers[layer].read_row(y, row);
        for (Vec4f& texel : row) {
            for (int c = 0; c < 3; ++c) texel[c] = linear[std::lround(texel[c] * largest)];
        }
        texture.write_row(y, row, {0, layer});
    });
}

/// For files whose values are not yet what a shader is to read.
std::shared_ptr<Image> convert_to_floats(std::span<const Image> layers, const ImageDesc& desc, const TextureUse& use) {
    return make_texture(desc, [&](Image& texture, int y, int layer) {
        const Image& file = layers[layer];
        std::vector<Vec4f> row(texture.width());
        file.read_row(y, row);
        if (file.meaning().linear_premultiplied) {
            const bool encodes = use.in_gamma_space && is_linear_color(file);
            for (Vec4f& texel : row) texel = encodes ? srgb_straight(texel) : unpremultiplied(texel);
        }
        texture.write_row(y, row, {0, layer});
    });
}

bool are_shipped(std::span<const Image> files) {
    return std::ranges::any_of(files, [](const Image& file) { return file.shipped() != nullptr; });
}

bool needs_floats(std::span<const Image> files, const TextureUse& use) {
    const auto is_premultiplied = [](const Image& file) { return file.meaning().linear_premultiplied; };
    return files[0].format() == Format::r32ui ||
           ((use.srgb || use.in_gamma_space) && std::ranges::any_of(files, is_premultiplied));
}

std::string in_words(const Image& file) {
    const ImageDesc& desc = file.desc();
    return fmt::format("{}x{} {}", desc.width, desc.height, info(desc.format).name) +
           (desc.layers > 1 ? fmt::format(" in {} layers", desc.layers) : "") +
           (desc.levels > 1 ? fmt::format(" with {} mip levels", desc.levels) : "");
}

/// The files' own mip levels serve, unless there are none, or flat files are stacked into a volume.
bool keeps_own_levels(const Image& file, const TextureUse& use) {
    return file.desc().levels > 1 && use.kind != ImageKind::volume;
}

ImageDesc describe_shipped(std::span<const Image> files, const TextureUse& use) {
    const Image& first = files.front();
    const ShippedTexture facts = first.shipped()
                                     ? ShippedTexture{first.shipped()->states_encoding, first.shipped()->asks_for_mips}
                                     : ShippedTexture{.states_encoding = false};
    ImageDesc desc = first.desc();
    const bool may_be_srgb = is_srgb(desc.format) || !facts.states_encoding || use.overrides_encoding;
    desc.format = use.srgb && may_be_srgb ? with_srgb(desc.format) : without_srgb(desc.format);

    if (use.kind != ImageKind::flat || files.size() > 1) {
        // An array may be made of cubes and of smaller arrays.
        if (desc.kind == ImageKind::volume || (desc.layers > 1 && use.kind != ImageKind::array))
            throw Error(fmt::format("each file must be one flat image, but these are {}", in_words(first)));
        desc.kind = use.kind;
        desc.layers *= static_cast<int>(std::min<size_t>(files.size(), max_image_layers + 1));
    }
    if (use.mipmaps && keeps_own_levels(first, use)) return desc;
    if (use.mipmaps && use.insists_on_mipmaps && is_integer(desc.format))
        throw Error("mip levels cannot be built of integers, which are not filtered");
    const bool wants_mips = use.insists_on_mipmaps || facts.asks_for_mips || desc.levels > 1;
    return with_mips_if(use.mipmaps && wants_mips && !is_integer(desc.format), desc);
}

/// The files' blocks, if each has them, and in the same format.
std::shared_ptr<const ShippedTexture> joined_blocks(std::span<const Image> files, int levels) {
    ShippedTexture joined{.block_format = block_format_of(files[0]), .blocks = std::vector<std::string>(levels)};
    const auto is_alike = [&](const Image& file) { return block_format_of(file) == joined.block_format; };
    if (!joined.block_format || !std::ranges::all_of(files, is_alike)) return nullptr;
    if (files.size() == 1) return files[0].shipped();
    for (const Image& file : files) {
        for (int level = 0; level < levels; ++level) joined.blocks[level] += file.shipped()->blocks[level];
    }
    return std::make_shared<const ShippedTexture>(std::move(joined));
}

std::shared_ptr<Image> copy_shipped(std::span<const Image> files, const ImageDesc& desc, const TextureUse& use) {
    auto texture = std::make_shared<Image>(desc);
    const int copied_levels = keeps_own_levels(files[0], use) ? desc.levels : 1;
    for (int level = 0; level < copied_levels; ++level) {
        const int per_file = files[0].level(level).layers;
        parallel_bands(texture->level(level).layers, texture->level(level).height, [&](int layer, int top, int bottom) {
            const Plane source = files[layer / per_file].plane({level, layer % per_file});
            for (int y = top; y < bottom; ++y) copy_row(source, texture->plane({level, layer}), y);
        });
    }
    if (copied_levels < desc.levels) {
        generate_mips(*texture);
    } else {
        texture->set_shipped(joined_blocks(files, desc.levels));
    }
    return texture;
}

}  // namespace

ImageDesc describe_texture(std::span<const Image> layers, const TextureUse& use) {
    if (layers.empty()) throw Error("a texture needs at least one image");
    const Image& first = layers.front();
    for (const Image& layer : layers) {
        if (layer.desc() != first.desc())
            throw Error(fmt::format("the images must be alike, but one is {} and another {}", in_words(first),
                                    in_words(layer)));
    }
    if (are_shipped(layers)) return describe_shipped(layers, use);
    const Format format = needs_floats(layers, use) || (use.srgb && first.format() == Format::rgba16) ? Format::rgba32f
                          : use.srgb ? with_srgb(first.format())
                                     : first.format();
    return with_mips_if(use.mipmaps && !is_integer(format),
                        {format, first.width(), first.height(), use.kind, static_cast<int>(layers.size())});
}

std::shared_ptr<Image> texture_from_files(std::span<const Image> layers, const TextureUse& use) {
    const ImageDesc desc = describe_texture(layers, use);
    if (are_shipped(layers)) return copy_shipped(layers, desc, use);
    if (use.srgb && layers[0].format() == Format::rgba16) return decode_wide_srgb(layers, desc);
    if (needs_floats(layers, use)) return convert_to_floats(layers, desc, use);
    return make_texture(desc, [&](Image& texture, int y, int layer) {
        copy_row(layers[layer].plane(), texture.plane({0, layer}), y);
    });
}

std::shared_ptr<Image> complete_normal_map(const Image& two_channels) {
    ImageDesc desc = two_channels.desc();
    const bool is_signed = info(desc.format).kind == NumberKind::signed_normalized;
    desc.format = Format::rgba8;
    auto texture = std::make_shared<Image>(desc);
    for (int level = 0; level < desc.levels; ++level) {
        parallel_bands(texture->level(level).layers, texture->level(level).height, [&](int layer, int top, int bottom) {
            std::vector<Vec4f> row(texture->level(level).width);
            for (int y = top; y < bottom; ++y) {
                two_channels.read_row(y, row, {level, layer});
                for (Vec4f& texel : row) {
                    const Vec2f slope = is_signed ? texel.xy() : texel.xy() * 2.0f - 1.0f;
                    const float z = std::sqrt(std::max(1 - slope.x * slope.x - slope.y * slope.y, 0.0f));
                    texel = {Vec3f{slope, z} * 0.5f + 0.5f, 1};
                }
                texture->write_row(y, row, {level, layer});
            }
        });
    }
    return texture;
}

std::shared_ptr<Image> texture_from_values(const Image& values, const TextureUse& use) {
    const ImageDesc desc{use.srgb ? Format::rgba8_srgb : Format::rgba8, values.width(), values.height(), use.kind,
                         use.kind == ImageKind::cube ? 6 : 1};
    return make_texture(with_mips_if(use.mipmaps, desc), [&](Image& texture, int y, int layer) {
        std::vector<Vec4f> row(texture.width());
        values.read_row(y, row);
        texture.write_row(y, row, {0, layer});
    });
}

}  // namespace tessera
