// The quick way through a full-screen pass. Its 16 lanes mostly read 16 texels at their very centres, laid out as the
// pixels are, and then every filter and wrap mode gives just those texels.
#pragma once

#include "raster/texel_access.h"

namespace tessera {
inline namespace TESSERA_ISA {

/// For a flat texture of one level whose uv is not transformed. If the request is any other, it goes the general way.
template <Format format, int Bytes>
[[gnu::flatten]] void sample_texel_block(const ImageView& view, const SampleRequest& request, void* color) {
    const BoundImage& image = BoundImage::of(view);
    // Where each lane would have the block begin. Out of range, processors convert to different numbers, but none to
    // one that lies within an image.
    const auto block_start = [](const void* coordinate, float scale, const Int& steps) {
        return round_to_int(*static_cast<const Float*>(coordinate) * scale) -
               ((steps << weight_bits) + full_weight / 2);
    };
    const Int x = block_start(request.u, image.size_in_weights.x, lane_column()),
              y = block_start(request.v, image.size_in_weights.y, lane_row());
    const Vec2i first{lane_of(x, 0), lane_of(y, 0)}, texel = first >> weight_bits;
    const bool centered = ((first.x | first.y) & (full_weight - 1)) == 0;
    const bool inside = (texel.x | texel.y | (image.size.x - 8 - texel.x) | (image.size.y - 2 - texel.y)) >= 0;
    if (!centered || !inside || !all_zero((x ^ first.x) | (y ^ first.y)))
        return image.sample_anywhere(view, request, color);

    const Plane& plane = image.first_plane;
    const std::byte* block = plane.pixels + texel.y * plane.pitch + ptrdiff_t{texel.x} * Bytes;
    constexpr int ahead = 512;
    __builtin_prefetch(block + ahead);
    __builtin_prefetch(block + plane.pitch + ahead);
    *static_cast<Vec4*>(color) = decode(format, load_block<Bytes>(block, plane.pitch));
}

}  // namespace TESSERA_ISA
}  // namespace tessera
