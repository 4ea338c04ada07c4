// The quick ways through a flat texture of one level whose uv is not transformed. Where no tap wraps, the wrap mode
// plays no part. Each way hands on the requests that it does not suit.
#pragma once

#include <tessera/raster/shader_resources.h>

#include "raster/sampling/texture_filter.h"

namespace tessera {
inline namespace TESSERA_ISA {

/// Each lane's first tap, in 256ths of a texel. Out of range, processors convert to different numbers, but none to one
/// that lies within an image.
TESSERA_INLINE Int2 first_taps(const BoundImage& image, const SampleRequest& request) {
    const auto along = [](const void* coordinate, float scale) {
        return round_to_int(*static_cast<const Float*>(coordinate) * scale) - full_weight / 2;
    };
    return {along(request.u, image.size_in_weights.x), along(request.v, image.size_in_weights.y)};
}

/// For a texture of bytes.
template <bool Srgb>
[[gnu::flatten, gnu::noinline]] void sample_bytes_inside(const BoundImage& image, const SampleRequest& request,
                                                         void* color) {
    const auto [x, y] = first_taps(image, request);
    const bool bilinear = image.sampler.magnify == Filter::linear && image.sampler.minify == Filter::linear;
    const Int2 corner = Int2{x, y} >> weight_bits, room = Int2(image.size.xy() - 2) - corner;
    const bool inside = sign_bits(corner.x | corner.y | room.x | room.y) == 0;
    if (!bilinear || !inside) return image.sample_anywhere(image, request, color);

    const Plane& plane = image.first_plane;
    FourTexels texels;
    if (!load_from_window(plane.pixels, plane.pitch, image.size.y, corner, texels))
        texels = load_squares(plane.pixels, plane.pitch, corner.y * image.level_table->row_stride + corner.x);
    *static_cast<Vec4*>(color) = ByteTexels<Srgb>::blended(texels, x & (full_weight - 1), y & (full_weight - 1));
}

template <Format format, int Bytes>
TESSERA_INLINE Vec4 read_texel_block(const Plane& plane, Vec2i first) {
    const std::byte* block = plane.pixels + first.y * plane.pitch + ptrdiff_t{first.x} * Bytes;
    constexpr int ahead = 512;
    __builtin_prefetch(block + ahead);
    __builtin_prefetch(block + plane.pitch + ahead);
    return decode(format, load_block<Bytes>(block, plane.pitch));
}

/// For a full-screen pass. Its 16 lanes mostly read 16 texels at their very centres, laid out as the pixels are, and
/// then every filter gives just those texels.
template <Format format, int Bytes>
[[gnu::flatten]] void sample_texel_block(const ImageView& view, const SampleRequest& request, void* color) {
    const BoundImage& image = BoundImage::of(view);
    // Where each lane would have the block begin.
    const auto [x, y] = first_taps(image, request) - (Int2{lane_column(), lane_row()} << weight_bits);
    const Vec2i first{lane_of(x, 0), lane_of(y, 0)}, texel = first >> weight_bits;
    const bool centered = ((first.x | first.y) & (full_weight - 1)) == 0;
    const bool inside = (texel.x | texel.y | (image.size.x - 8 - texel.x) | (image.size.y - 2 - texel.y)) >= 0;
    if (!centered || !inside || !all_zero((x ^ first.x) | (y ^ first.y))) {
        constexpr bool srgb = format == Format::rgba8_srgb;
        if constexpr (srgb || format == Format::rgba8) return sample_bytes_inside<srgb>(image, request, color);
        return image.sample_anywhere(view, request, color);
    }
    *static_cast<Vec4*>(color) = read_texel_block<format, Bytes>(image.first_plane, texel);
}

[[gnu::noinline]] inline void sample_off_screen_uv(const ImageView& view, const void* fragment, Vec2f uv_offset,
                                                   void* color) {
    const Vec2 uv = static_cast<const Fragment*>(fragment)->screen_uv + uv_offset;
    view.sample(view, {&uv.x, &uv.y}, color);
}

inline void sample_at_screen_uv(const ImageView& view, const void* fragment, void* color) {
    sample_off_screen_uv(view, fragment, {0, 0}, color);
}

/// How far an offset may be from whole texels, in steps of the weights, for every pixel's tap still to be rounded to a
/// texel's centre. Five roundings lie on the way, each of at most 2^-24 of the size. From 5,462 texels on there is
/// none.
inline float slack_around_centers(Vec2f size_in_weights) {
    return 0.5f - std::max(size_in_weights.x, size_in_weights.y) * 0x6p-24f;
}

/// Where the texture has the target's size, the block is known without a look at the coordinates.
template <Format format, int Bytes>
[[gnu::flatten]] void sample_block_under(const ImageView& view, const void* fragment, void* color) {
    const BoundImage& image = BoundImage::of(view);
    const FragmentBlock& block = static_cast<const Fragment*>(fragment)->block;
    if (block.target_size != image.size.xy()) return sample_at_screen_uv(view, fragment, color);
    *static_cast<Vec4*>(color) = read_texel_block<format, Bytes>(image.first_plane, block.first_pixel);
}

/// The same, for an offset of whole texels.
template <Format format, int Bytes>
[[gnu::flatten]] void sample_block_beside(const ImageView& view, const void* fragment, Vec2f uv_offset, void* color) {
    const BoundImage& image = BoundImage::of(view);
    const FragmentBlock& block = static_cast<const Fragment*>(fragment)->block;
    // Around this number floats lie a texel apart. So a sum with it is rounded to whole texels, which its bits count.
    constexpr float rounder = 0x1.8p23f * full_weight;
    const Vec2f offset = uv_offset * image.size_in_weights, sum = offset + rounder, miss = offset - (sum - rounder);
    const auto moved = [&](int pixel, float by) {
        return pixel + std::bit_cast<uint32_t>(by) - std::bit_cast<uint32_t>(rounder);
    };
    const uint32_t x = moved(block.first_pixel.x, sum.x), y = moved(block.first_pixel.y, sum.y);
    const bool centered = std::abs(miss.x) < image.center_slack && std::abs(miss.y) < image.center_slack;
    if (block.target_size != image.size.xy() || !centered || x > image.size.x - 8U || y > image.size.y - 2U)
        return sample_off_screen_uv(view, fragment, uv_offset, color);
    *static_cast<Vec4*>(color) = read_texel_block<format, Bytes>(image.first_plane, Vec2i(Vector<uint32_t, 2>{x, y}));
}

}  // namespace TESSERA_ISA
}  // namespace tessera
