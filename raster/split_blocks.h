// A multisampled colour target stores a block's samples once until an edge splits it: see `Plane::split_flags`.
#pragma once

#include "core/pixel_memory.h"
#include "raster/fragment_queue.h"

namespace tessera {
inline namespace TESSERA_ISA {

/// Gives each sample of the block around a pixel its own memory, so that they can be written apart. No value changes.
template <int Bytes>
TESSERA_INLINE void split_block(const Plane& plane, int samples, int x, int y) {
    if (!plane.is_joined(x, y)) return;
    const int left = x & -block_width, top = y & -block_height;
    for (int row = top; row < top + block_height; ++row) {
        const auto pixels = read<std::array<std::byte, size_t{block_width} * Bytes>>(plane.at(left, row));
        for (int sample = 1; sample < samples; ++sample) write(plane.at(left, row, sample), pixels);
    }
    *plane.split_flag(x, y) = std::byte{1};
}

/// The same for every block that a rectangle touches.
inline void split_blocks(const Plane& plane, int samples, const Rect& rect) {
    if (plane.split_flags == nullptr) return;
    with_pixel_bytes(plane.pixel_bytes, [&]<int Bytes>() {
        for (int y = rect.y & -block_height; y < rect.bottom(); y += block_height) {
            for (int x = rect.x & -block_width; x < rect.right(); x += block_width)
                split_block<Bytes>(plane, samples, x, y);
        }
    });
}

/// Lets the first sample stand for all in the block around a pixel. The caller is about to overwrite the whole of it.
TESSERA_INLINE void join_block(const Plane& plane, int x, int y) { *plane.split_flag(x, y) = std::byte{0}; }

/// The same for a rectangle, if the plane has such blocks and the rectangle cuts none. Returns whether it did so.
inline bool join_blocks(const Plane& plane, const Rect& rect) {
    const bool is_whole = rect.x % block_width == 0 && rect.y % block_height == 0 &&
                          (rect.right() % block_width == 0 || rect.right() == plane.width) &&
                          (rect.bottom() % block_height == 0 || rect.bottom() == plane.height);
    if (plane.split_flags == nullptr || !is_whole) return false;
    for (int y = rect.y; y < rect.bottom(); y += block_height)
        std::fill(plane.split_flag(rect.x, y), plane.split_flag(rect.right() - 1, y) + 1, std::byte{0});
    return true;
}

}  // namespace TESSERA_ISA
}  // namespace tessera
