// The quick ways through a flat texture of one level whose uv is not transformed. Where no tap wraps, the wrap mode
// plays no part. Each way hands on the requests that it does not suit.
#pragma once

#include "raster/texture_filter.h"

namespace tessera {
inline namespace TESSERA_ISA {

/// For a texture of bytes. `x` and `y` place the first tap, in 256ths of a texel.
template <bool Srgb>
[[gnu::flatten, gnu::noinline]] void sample_bytes_inside(const BoundImage& image, const SampleRequest& request,
                                                         void* color, Int x, Int y) {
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

/// For a full-screen pass. Its 16 lanes mostly read 16 texels at their very centres, laid out as the pixels are, and
/// then every filter gives just those texels.
template <Format format, int Bytes>
[[gnu::flatten]] void sample_texel_block(const ImageView& view, const SampleRequest& request, void* color) {
    const BoundImage& image = BoundImage::of(view);
    // Where each lane would have the block begin. Out of range, processors convert to different numbers, but none to
    // one that lies within an image.
    const auto block_start = [](const void* coordinate, float scale, const Int& steps) {
        return round_to_int(*static_cast<const Float*>(coordinate) * scale) - (steps + full_weight / 2);
    };
    const Int2 steps = Int2{lane_column(), lane_row()} << weight_bits;
    const Int x = block_start(request.u, image.size_in_weights.x, steps.x),
              y = block_start(request.v, image.size_in_weights.y, steps.y);
    const Vec2i first{lane_of(x, 0), lane_of(y, 0)}, texel = first >> weight_bits;
    const bool centered = ((first.x | first.y) & (full_weight - 1)) == 0;
    const bool inside = (texel.x | texel.y | (image.size.x - 8 - texel.x) | (image.size.y - 2 - texel.y)) >= 0;
    if (!centered || !inside || !all_zero((x ^ first.x) | (y ^ first.y))) {
        constexpr bool srgb = format == Format::rgba8_srgb;
        if constexpr (srgb || format == Format::rgba8)
            return sample_bytes_inside<srgb>(image, request, color, x + steps.x, y + steps.y);
        return image.sample_anywhere(view, request, color);
    }

    const Plane& plane = image.first_plane;
    const std::byte* block = plane.pixels + texel.y * plane.pitch + ptrdiff_t{texel.x} * Bytes;
    constexpr int ahead = 512;
    __builtin_prefetch(block + ahead);
    __builtin_prefetch(block + plane.pitch + ahead);
    *static_cast<Vec4*>(color) = decode(format, load_block<Bytes>(block, plane.pitch));
}

}  // namespace TESSERA_ISA
}  // namespace tessera
