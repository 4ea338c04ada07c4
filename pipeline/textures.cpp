#include <cmath>

#include <fmt/core.h>

#include <tessera/core/error.h>
#include <tessera/core/host_math.h>
#include <tessera/pipeline/textures.h>

#include "core/parallel/parallel.h"
#include "core/pixels/color_encoding.h"

namespace tessera {
namespace {

/// `fill_row(texture, y, layer)` writes level 0.
template <class FillRow>
std::shared_ptr<Image> make_texture(Format format, const Image& first, int layers, const TextureUse& use,
                                    FillRow fill_row) {
    ImageDesc desc{
        .format = format, .width = first.width(), .height = first.height(), .kind = use.kind, .layers = layers};
    if (use.mipmaps) desc.levels = desc.full_mip_count();
    auto texture = std::make_shared<Image>(desc);
    parallel_bands(layers, desc.height, [&](int layer, int top, int bottom) {
        for (int y = top; y < bottom; ++y) fill_row(*texture, y, layer);
    });
    generate_mips(*texture);
    return texture;
}

/// No format holds 16-bit sRGB, so it is decoded to floats.
std::shared_ptr<Image> decode_wide_srgb(std::span<const Image> layers, const TextureUse& use) {
    constexpr int largest = 65535;
    std::vector<float> linear(largest + 1);
    for (int code = 0; code <= largest; ++code)
        linear[code] = static_cast<float>(host::srgb_to_linear(code / double{largest}));
    return make_texture(Format::rgba32f, layers[0], static_cast<int>(layers.size()), use,
                        [&](Image& texture, int y, int layer) {
                            std::vector<Vec4f> row(texture.width());
                            layers[layer].read_row(y, row);
                            for (Vec4f& texel : row) {
                                for (int c = 0; c < 3; ++c) texel[c] = linear[std::lround(texel[c] * largest)];
                            }
                            texture.write_row(y, row, {0, layer});
                        });
}

/// For files whose values are not yet what a shader is to read.
std::shared_ptr<Image> convert_to_floats(std::span<const Image> layers, const TextureUse& use) {
    return make_texture(Format::rgba32f, layers[0], static_cast<int>(layers.size()), use,
                        [&](Image& texture, int y, int layer) {
                            const Image& file = layers[layer];
                            std::vector<Vec4f> row(texture.width());
                            file.read_row(y, row);
                            if (file.meaning().linear_premultiplied) {
                                const bool encodes = use.in_gamma_space && is_linear_color(file);
                                for (Vec4f& texel : row)
                                    texel = encodes ? srgb_straight(texel) : unpremultiplied(texel);
                            }
                            texture.write_row(y, row, {0, layer});
                        });
}

}  // namespace

std::shared_ptr<Image> texture_from_files(std::span<const Image> layers, const TextureUse& use) {
    if (layers.empty()) throw Error("a texture needs at least one image");
    const Image& first = layers.front();
    for (const Image& layer : layers) {
        if (layer.desc() == first.desc()) continue;
        throw Error(fmt::format("the images must be alike, but one is {}x{} {} and another {}x{} {}", first.width(),
                                first.height(), info(first.format()).name, layer.width(), layer.height(),
                                info(layer.format()).name));
    }
    if (use.srgb && first.format() == Format::rgba16) return decode_wide_srgb(layers, use);
    const auto is_premultiplied = [](const Image& layer) { return layer.meaning().linear_premultiplied; };
    if (first.format() == Format::r32ui ||
        ((use.srgb || use.in_gamma_space) && std::ranges::any_of(layers, is_premultiplied)))
        return convert_to_floats(layers, use);
    const Format format = use.srgb && first.format() == Format::rgba8 ? Format::rgba8_srgb : first.format();
    return make_texture(format, first, static_cast<int>(layers.size()), use, [&](Image& texture, int y, int layer) {
        const Plane source = layers[layer].plane();
        std::memcpy(texture.plane({0, layer}).at(0, y), source.at(0, y),
                    static_cast<size_t>(source.width) * source.pixel_bytes);
    });
}

std::shared_ptr<Image> texture_from_values(const Image& values, const TextureUse& use) {
    return make_texture(use.srgb ? Format::rgba8_srgb : Format::rgba8, values, use.kind == ImageKind::cube ? 6 : 1, use,
                        [&](Image& texture, int y, int layer) {
                            std::vector<Vec4f> row(texture.width());
                            values.read_row(y, row);
                            texture.write_row(y, row, {0, layer});
                        });
}

}  // namespace tessera
