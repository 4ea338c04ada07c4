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
    const Vec2f to_fixed = image.size_in_weights;
    // The address comes from the first lane alone, so the load need not wait until the others are checked.
    const Vec2f first = Vec2f{read<float>(request.u), read<float>(request.v)} * to_fixed;
    const bool inside =
        first.x > 0 && first.y > 0 && first.x < to_fixed.x - 7 * full_weight && first.y < to_fixed.y - full_weight;
    if (!inside || ((static_cast<int>(first.x) + 1) & (full_weight - 2)) != full_weight / 2)
        return image.sample_anywhere(view, request, color);

    const Vec2i texel = Vec2i(first) >> weight_bits;
    const auto is_centered = [](const void* coordinate, float scale, int start, const Int& steps) {
        // Out of range, processors convert to different numbers, but none to one that lies within an image.
        return round_to_int(*static_cast<const Float*>(coordinate) * scale) ==
               (steps << weight_bits) + (start * full_weight + full_weight / 2);
    };
    if (!all(is_centered(request.u, to_fixed.x, texel.x, lane_column()) &&
             is_centered(request.v, to_fixed.y, texel.y, lane_row()))) {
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
