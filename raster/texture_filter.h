// Point and bilinear filtering within one mip level. A kind of texel is a class with `at` and `bilinear`.
#pragma once

#include "raster/compare.h"
#include "raster/texel_access.h"

namespace tessera {
inline namespace TESSERA_ISA {

/// A tap of weight zero contributes nothing, even if it is infinite.
TESSERA_INLINE Vec4 blend_taps(const Vec4& first, const Vec4& second, const Int& weight) {
    return select(weight == 0, first, mix(first, second, to_float(weight) * (1.0f / full_weight)));
}

/// The 2x2 texels of a bilinear sample: the indices of their two rows, and the taps within and between those.
struct Footprint {
    Int top, bottom;
    Taps across;
    Int down;
    bool side_by_side;  ///< In every lane, the second tap is the texel after the first.

    /// The two taps of one row, for texels of four bytes.
    TESSERA_INLINE PixelWords load_row(const std::byte* pixels, const Int& start) const {
        if (side_by_side) return load_texels<4, 2>(pixels, start + across.first);
        return {load_apart(pixels, start + across.first), load_apart(pixels, start + across.second)};
    }

    [[gnu::noinline]] static Uint load_apart(const std::byte* pixels, const Int& index) {
        return load_texels<4>(pixels, index)[0];
    }
};

/// Any format, through the codec.
class DecodedTexels {
public:
    DecodedTexels(const BoundImage& image, const SampleRequest& request)
        : image_(image), reference_(static_cast<const Float*>(request.reference)) {}

    TESSERA_INLINE Vec4 at(const Int& index) const {
        Vec4 color;
        image_.read_texels(image_.pixels, &index, &color);
        if (reference_ == nullptr) return color;
        return Vec4(select(compare(image_.sampler.compare, *reference_, color.x), 1, 0));
    }

    TESSERA_INLINE Vec4 bilinear(const Footprint& f) const {
        const auto row = [&](const Int& start) {
            const Vec4 left = at(start + f.across.first);
            return any(f.across.weight != 0) ? blend_taps(left, at(start + f.across.second), f.across.weight) : left;
        };
        const Vec4 top = row(f.top);
        return any(f.down != 0) ? blend_taps(top, row(f.bottom), f.down) : top;
    }

private:
    const BoundImage& image_;
    const Float* reference_;
};

/// Single floats that are compared with a reference, as a shadow map's are.
class ComparedTexels {
public:
    ComparedTexels(const BoundImage& image, const SampleRequest& request)
        : image_(image), reference_(*static_cast<const Float*>(request.reference)) {}

    TESSERA_INLINE Vec4 at(const Int& index) const { return compared(load_texels<4>(image_.pixels, index)[0]); }

    TESSERA_INLINE Vec4 bilinear(const Footprint& f) const {
        const auto row = [&](const Int& start) {
            const PixelWords pair = f.load_row(image_.pixels, start);
            return blend_taps(compared(pair[0]), compared(pair[1]), f.across.weight);
        };
        return blend_taps(row(f.top), row(f.bottom), f.down);
    }

private:
    TESSERA_INLINE Vec4 compared(const Uint& texel) const {
        return Vec4(select(compare(image_.sampler.compare, reference_, as_float(texel)), 1, 0));
    }

    const BoundImage& image_;
    const Float& reference_;
};

/// rgba8 and rgba8_srgb, which most textures are.
template <bool Srgb>
class ByteTexels {
public:
    ByteTexels(const BoundImage& image, const SampleRequest& /*request*/) : pixels_(image.pixels) {}

    TESSERA_INLINE Vec4 at(const Int& index) const { return decoded(load_texels<4>(pixels_, index)[0]); }

    TESSERA_INLINE Vec4 bilinear(const Footprint& f) const {
        if (all((f.across.weight | f.down) == 0)) return at(f.top + f.across.first);
        const PixelWords top = f.load_row(pixels_, f.top), bottom = f.load_row(pixels_, f.bottom);
        if constexpr (Srgb) {
            const Float across = to_float(f.across.weight) * (1.0f / full_weight),
                        down = to_float(f.down) * (1.0f / full_weight);
            // No texel is infinite, and in this form equal ones blend to themselves.
            const auto lerp = [](const Vec4& a, const Vec4& b, const Float& t) { return a + (b - a) * t; };
            const auto along_row = [&](const PixelWords& row) {
                const Vec2 left = linear_of_even_bytes(row[0]), right = linear_of_even_bytes(row[1]);
                const Vec2 greens = linear_of_even_bytes((row[0] >> 8 & 0xff) | (row[1] << 8 & 0xff0000));
                return lerp({left.x, greens.x, left.y, from_unorm<8>(row[0], 24)},
                            {right.x, greens.y, right.y, from_unorm<8>(row[1], 24)}, across);
            };
            return lerp(along_row(top), along_row(bottom), down);
        } else {
            return blend_bytes(top, bottom, as_uint(f.across.weight), to_float(f.down));
        }
    }

private:
    TESSERA_INLINE static Vec4 decoded(const Uint& word) { return Srgb ? from_rgba8_srgb(word) : from_rgba8(word); }

    /// Exact until the one rounding at the end. A byte times a weight fits 16 bits, so each word blends two channels
    /// at once along the row, and the blend between the rows still fits a float's 24.
    TESSERA_INLINE static Vec4 blend_bytes(const PixelWords& top, const PixelWords& bottom, const Uint& across,
                                           const Float& down) {
        using Halves = native::Of<uint16_t, 2 * native::width>;
        const Uint right_weight = across | across << 16, left_weight = 0x0100'0100 - right_weight;
        const auto along_row = [&](const PixelWords& row, int shift) {
            return native::from_parts<Uint>([&](int p) {
                const auto channels = [&](const Uint& word) {
                    return shift == 0 ? Halves(word.part[p]) & 0xff : Halves(word.part[p]) >> 8;
                };
                return Uint::Part(channels(row[0]) * Halves(left_weight.part[p]) +
                                  channels(row[1]) * Halves(right_weight.part[p]));
            });
        };
        const Float up = full_weight - down;
        const auto between_rows = [&](const Uint& upper, const Uint& lower, int shift) {
            return (to_float(bit_field<16>(upper, shift)) * up + to_float(bit_field<16>(lower, shift)) * down) *
                   (1.0f / 255 / full_weight / full_weight);
        };
        const Uint top_rb = along_row(top, 0), top_ga = along_row(top, 8);
        const Uint bottom_rb = along_row(bottom, 0), bottom_ga = along_row(bottom, 8);
        return {between_rows(top_rb, bottom_rb, 0), between_rows(top_ga, bottom_ga, 0),
                between_rows(top_rb, bottom_rb, 16), between_rows(top_ga, bottom_ga, 16)};
    }

    const std::byte* pixels_;
};

/// Filters one layer, which begins at the index `start`.
template <class Texels>
TESSERA_INLINE Vec4 filter_layer(const Texels& texels, const Sampler& sampler, Filter filter, const LevelLayout& level,
                                 const Int& start, const Float& u, const Float& v) {
    if (filter == Filter::point) {
        return texels.at(start + nearest_texel(v, level.height, sampler.wrap[1]) * level.row_stride +
                         nearest_texel(u, level.width, sampler.wrap[0]));
    }
    Taps columns = Taps::folded(u, level.width, sampler.wrap[0]);
    const Taps rows = Taps::folded(v, level.height, sampler.wrap[1]);
    Int top = start + rows.first * level.row_stride, bottom = top + level.row_stride;
    const bool inside = sign_bits(columns.margin(level.width) | rows.margin(level.height)) == 0;
    if (!inside) {
        const Taps wrapped_rows = rows.wrapped(level.height, sampler.wrap[1]);
        columns = columns.wrapped(level.width, sampler.wrap[0]);
        top = start + wrapped_rows.first * level.row_stride;
        bottom = start + wrapped_rows.second * level.row_stride;
    }
    return texels.bilinear({top, bottom, columns, rows.weight, inside});
}

}  // namespace TESSERA_ISA
}  // namespace tessera
