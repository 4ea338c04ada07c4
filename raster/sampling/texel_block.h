// The quick ways through a flat texture of one level whose uv is not transformed. Where no tap wraps, the wrap mode
// plays no part. From the quickest on, each hands the requests that it does not suit to the next:
//
// 1. A shader samples by its fragment, as in `texture.sample(at)`, and the texture has the target's size. The batch's
//    place then gives a block of texels, without a look at any uv: `sample_block_under` and `sample_block_beside`.
// 2. The uvs turn out to be the centres of such a block: `sample_texel_block`.
// 3. All taps of a bilinear sample lie inside a texture of bytes: `sample_bytes_inside`.
// 4. Anything else goes to the general sampler.
#pragma once

#include <cassert>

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

/// Filters a texture of four bytes to a texel, if no tap needs wrapping.
template <bool Srgb>
[[gnu::flatten, gnu::noinline]] void sample_bytes_inside(const BoundImage& image, const SampleRequest& request,
                                                         void* color) {
    const auto [x, y] = first_taps(image, request);
    const bool bilinear = image.sampler.magnify == Filter::linear && image.sampler.minify == Filter::linear;
    // `room` is how far the second tap is from the last texel. One test of the sign bits checks all four sides.
    const Int2 corner = Int2{x, y} >> weight_bits, room = Int2(image.size.xy() - 2) - corner;
    const bool inside = sign_bits(corner.x | corner.y | room.x | room.y) == 0;
    if (!bilinear || !inside) return image.sample_anywhere(image, request, color);

    const Plane& plane = image.first_plane;
    FourTexels texels;
    if (!load_from_window(plane.pixels, plane.pitch, image.size.y, corner, texels))
        texels = load_squares(plane.pixels, plane.pitch, corner.y * image.level_table->row_stride + corner.x);
    *static_cast<Vec4*>(color) = ByteTexels<Srgb>::blended(texels, x & (full_weight - 1), y & (full_weight - 1));
}

/// The texels of a block are laid out as a batch's pixels are.
inline constexpr int texel_block_columns = 8, texel_block_rows = 2;

template <Format format, int Bytes>
TESSERA_INLINE Vec4 read_texel_block(const Plane& plane, Vec2i first) {
    assert(first.x >= 0 && first.x + texel_block_columns <= plane.width);
    assert(first.y >= 0 && first.y + texel_block_rows <= plane.height);
    const std::byte* block = plane.pixels + first.y * plane.pitch + ptrdiff_t{first.x} * Bytes;
    constexpr int ahead = 512;  // In bytes. The next batches read on along these two rows.
    __builtin_prefetch(block + ahead);
    __builtin_prefetch(block + plane.pitch + ahead);
    return decode(format, load_block<Bytes>(block, plane.pitch));
}

/// For a full-screen pass. Its 16 lanes mostly read 16 texels at their very centres, laid out as the pixels are, and
/// then every filter gives just those texels.
template <Format format, int Bytes>
[[gnu::flatten]] void sample_texel_block(const ImageView& view, const SampleRequest& request, void* color) {
    const BoundImage& image = BoundImage::of(view);
    // Each lane subtracts its own place in the block from its tap. The taps form a block if all get the same result.
    const auto [x, y] = first_taps(image, request) - (Int2{lane_column(), lane_row()} << weight_bits);
    const Vec2i first{lane_of(x, 0), lane_of(y, 0)}, texel = first >> weight_bits;
    const bool centered = ((first.x | first.y) & (full_weight - 1)) == 0;
    const bool inside = (texel.x | texel.y | (image.size.x - texel_block_columns - texel.x) |
                         (image.size.y - texel_block_rows - texel.y)) >= 0;
    if (!centered || !inside || !all_zero((x ^ first.x) | (y ^ first.y))) {
        constexpr bool srgb = format == Format::rgba8_srgb;
        if constexpr (srgb || format == Format::rgba8) return sample_bytes_inside<srgb>(image, request, color);
        return image.sample_anywhere(view, request, color);
    }
    *static_cast<Vec4*>(color) = read_texel_block<format, Bytes>(image.first_plane, texel);
}

/// Samples at the fragment's `screen_uv` plus an offset, as if the shader had passed that uv.
[[gnu::noinline]] inline void sample_off_screen_uv(const ImageView& view, const void* fragment, Vec2f uv_offset,
                                                   void* color) {
    const Vec2 uv = static_cast<const Fragment*>(fragment)->screen_uv + uv_offset;
    view.sample(view, {&uv.x, &uv.y}, color);
}

inline void sample_at_screen_uv(const ImageView& view, const void* fragment, void* color) {
    sample_off_screen_uv(view, fragment, {0, 0}, color);
}

/// How far an offset may be from whole texels, in steps of the weights, for every pixel's tap still to be rounded to a
/// texel's centre. Five roundings lie on the way, each of at most 2^-24 of the size, and six are allowed for. From
/// 5,462 texels on, no slack is left.
inline float slack_around_centers(Vec2f size_in_weights) {
    constexpr float rounding_errors = 6 * 0x1p-24f;
    return 0.5f - std::max(size_in_weights.x, size_in_weights.y) * rounding_errors;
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
    // Round the offset to whole texels by adding a number so large that floats around it lie one texel apart. The bits
    // of the sum, less those of that number, are then the offset as an integer. `miss` is what the rounding took off.
    constexpr float rounder = 0x1.8p23f * full_weight;
    const Vec2f offset = uv_offset * image.size_in_weights, sum = offset + rounder, miss = offset - (sum - rounder);
    const auto moved = [&](int pixel, float by) {
        return pixel + std::bit_cast<uint32_t>(by) - std::bit_cast<uint32_t>(rounder);
    };
    const uint32_t x = moved(block.first_pixel.x, sum.x), y = moved(block.first_pixel.y, sum.y);
    const bool centered = std::abs(miss.x) < image.center_slack && std::abs(miss.y) < image.center_slack;
    // A place before the first texel has wrapped round to a large number, so one comparison checks both ends.
    constexpr uint32_t columns = texel_block_columns, rows = texel_block_rows;
    if (block.target_size != image.size.xy() || !centered || x > image.size.x - columns || y > image.size.y - rows)
        return sample_off_screen_uv(view, fragment, uv_offset, color);
    *static_cast<Vec4*>(color) = read_texel_block<format, Bytes>(image.first_plane, Vec2i(Vector<uint32_t, 2>{x, y}));
}

}  // namespace TESSERA_ISA
}  // namespace tessera
