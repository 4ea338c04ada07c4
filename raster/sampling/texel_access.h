// From coordinates to texels: mip levels, wrapping, and the loads.
#pragma once

#include "core/pixels/pixel_codec.h"
#include "raster/sampling/bound_image.h"

namespace tessera {
inline namespace TESSERA_ISA {

/// Filter weights and levels of detail have eight bits of fraction, as on GPUs.
inline constexpr int weight_bits = 8;
inline constexpr int full_weight = 1 << weight_bits;

/// A v that counts upwards is subtracted from this, and not from 1, so that a coordinate on the border of two rows
/// still falls in the upper one.
inline constexpr float just_below_one = 0x1.fffffep-1f;

/// Each lane's mip level. Strides and offsets count texels.
struct LevelLayout {
    Int width, height, layers, row_stride, layer_stride, offset;

    TESSERA_INLINE explicit LevelLayout(const Image::Level& level)
        : width(level.width),
          height(level.height),
          layers(level.layers),
          row_stride(level.row_stride),
          layer_stride(level.layer_stride),
          offset(level.offset) {}

    TESSERA_INLINE static LevelLayout of(const BoundImage& image, const Int& level) {
        const int first = lane_of(level, 0);
        LevelLayout layout(image.level_table[first]);
        if (all_zero(level ^ first)) return layout;

        const auto levels = lanes_of(level);
        const Vec4 sizes = gather_four([&](int lane) { return &image.level_table[levels[lane]].width; });
        const auto places = gather_two([&](int lane) { return &image.level_table[levels[lane]].layer_stride; });
        layout.width = reinterpret<Int>(sizes.x);
        layout.height = reinterpret<Int>(sizes.y);
        layout.layers = reinterpret<Int>(sizes.z);
        layout.row_stride = reinterpret<Int>(sizes.w);
        layout.layer_stride = as_int(places[0]);
        layout.offset = as_int(places[1]);
        return layout;
    }
};

/// Folds a coordinate into one period: 0..1, or 0..2 for a mirror. NaN and infinity land inside too. This file
/// knows repeat, clamp and mirror, and general_sampling.h has the other wraps.
TESSERA_INLINE Float within_period(const Float& u, Wrap wrap) {
    if (wrap == Wrap::clamp) return saturate(u);
    if (wrap == Wrap::repeat) return max(u - floor(u), 0.0f);
    return max(2 * (u * 0.5f - floor(u * 0.5f)), 0.0f);
}

/// The texel that a coordinate falls in.
TESSERA_INLINE Int nearest_texel(const Float& u, const Int& size, Wrap wrap) {
    const Int texel = round_to_int(floor(within_period(u, wrap) * to_float(size)));
    if (wrap == Wrap::mirror) return max(min(texel, size + size - 1 - texel), 0);
    return min(texel, size - 1);
}

/// The two texels around a coordinate, and the second one's weight out of `full_weight`.
struct Taps {
    Int first, second, weight;

    /// For a coordinate in 0..1. The texels may lie one beyond either end.
    TESSERA_INLINE static Taps unwrapped(const Float& u, const Int& size) {
        const Int fixed = round_to_int(u * to_float(size << weight_bits)) - full_weight / 2;
        const Int first = fixed >> weight_bits;
        return {first, first + 1, fixed & (full_weight - 1)};
    }

    TESSERA_INLINE static Taps folded(const Float& u, const Int& size, Wrap wrap) {
        const Float within = within_period(u, wrap);
        return unwrapped(wrap == Wrap::mirror ? lesser(within, 2 - within) : within, size);
    }

    /// Negative where one of the two lies beyond an end.
    TESSERA_INLINE Int margin(const Int& size) const { return first | (size - 1 - second); }

    TESSERA_INLINE Taps wrapped(const Int& size, Wrap wrap) const {
        if (wrap != Wrap::repeat) return {max(first, 0), min(second, size - 1), weight};
        return {first + (size & first >> 31), select(second == size, Int(0), second), weight};
    }
};

/// A full-screen pass reads two runs of eight texels, which need no gathering.
TESSERA_INLINE bool lie_in_two_runs(const Int& index) {
    const int32_t top = lane_of(index, 0), bottom = lane_of(index, 8);
    return lane_of(index, 7) == top + 7 && all_zero(index ^ (from_rows(top, bottom) + lane_column()));
}

template <int Bytes>
TESSERA_INLINE PixelWords load_two_runs(const std::byte* pixels, const Int& index) {
    const ptrdiff_t top = lane_of(index, 0), bottom = lane_of(index, 8);
    return load_block<Bytes>(pixels + top * Bytes, (bottom - top) * Bytes);
}

/// Each lane loads the texel at its index.
template <int Bytes>
TESSERA_INLINE PixelWords load_texels(const std::byte* pixels, const Int& index) {
    if (lie_in_two_runs(index)) return load_two_runs<Bytes>(pixels, index);
    const auto indices = lanes_of(index);
    return gather_pixels<Bytes>([&](int lane) { return pixels + ptrdiff_t{indices[lane]} * Bytes; });
}

/// The left and right texels of a bilinear sample's two rows, at four bytes each.
struct FourTexels {
    Uint top_left, top_right, bottom_left, bottom_right;
};

/// Each lane loads the texel at each of its two indices, and the one after each.
TESSERA_INLINE FourTexels load_pairs(const std::byte* pixels, const Int& top, const Int& bottom) {
    const auto pairs_at = [&](const Int& index) {
        const auto indices = lanes_of(index);
        return gather_two([&](int lane) { return pixels + ptrdiff_t{indices[lane]} * 4; });
    };
    const auto upper = pairs_at(top), lower = pairs_at(bottom);
    return {upper[0], upper[1], lower[0], lower[1]};
}

/// The same, where every lane's bottom row lies `pitch` bytes after its top row.
TESSERA_INLINE FourTexels load_squares(const std::byte* pixels, ptrdiff_t pitch, const Int& top) {
    if (lie_in_two_runs(top)) {
        const auto runs_at = [&](ptrdiff_t offset) { return load_two_runs<4>(pixels + offset, top)[0]; };
        return {runs_at(0), runs_at(4), runs_at(pitch), runs_at(pitch + 4)};
    }
    const auto indices = lanes_of(top);
    const std::byte* const rows[] = {pixels, pixels + pitch};
    std::array<Uint, 2> pairs[2];
    // Part by part, so that each index is read once and stays in a register for both rows.
    unroll<native::parts>([&](int p) {
        unroll<2>([&](int row) {
            gather_part_of_two(p, pairs[row], [&](int lane) { return rows[row] + ptrdiff_t{indices[lane]} * 4; });
        });
    });
    return {pairs[0][0], pairs[0][1], pairs[1][0], pairs[1][1]};
}

}  // namespace TESSERA_ISA
}  // namespace tessera
