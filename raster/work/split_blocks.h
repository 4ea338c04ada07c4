// A multisampled colour target stores one colour for each pixel of a block until an edge crosses the block, as GPUs do.
// Such a block is "joined", and one whose samples have their own memory is "split". Clearing, blending and resolving
// joined blocks touch a quarter of the memory at 4x, which also leaves the bus to other cores.
//
// Sample 0 lies in the plane's ordinary rows. The later samples of split blocks are packed behind those rows, in the
// order in which the blocks were first split. See `Plane` for the addressing.
#pragma once

#include <atomic>
#include <cassert>

#include "core/pixels/pixel_memory.h"
#include "raster/work/fragment_queue.h"

namespace tessera {
inline namespace TESSERA_ISA {

/// Bytes from the top row of a sample to its bottom row, in a block that is not joined.
template <int Bytes>
TESSERA_INLINE ptrdiff_t block_pitch(const Plane& plane, int sample) {
    return sample == 0 ? plane.pitch : ptrdiff_t{block_width} * Bytes;
}

/// Gives each sample of the block around a pixel its own memory, so that they can be written apart. No value changes.
template <int Bytes>
TESSERA_INLINE void split_block(const Plane& plane, int samples, int x, int y) {
    assert(Bytes == plane.pixel_bytes);
    if (!plane.is_joined(x, y)) return;
    Plane::Block& block = plane.block(x, y);
    // At its first split a block takes the next free place, and keeps it even if it is joined again. So the room never
    // runs out, and the pages past the last place are never mapped.
    if (block.later_samples == 0) {
        const uint32_t before =
            std::atomic_ref(*plane.packed_pixels).fetch_add((samples - 1) * lane_count, std::memory_order_relaxed);
        assert(before / (samples - 1) + lane_count <= plane.sample_stride / Bytes);
        block.later_samples = plane.sample_stride / Bytes + before;
    }
    block.is_split = 1;

    // Every later sample starts as a copy of the first.
    using Row = std::array<std::byte, size_t{block_width} * Bytes>;
    const std::byte* first = plane.at(x & -block_width, y & -block_height);
    const std::array rows{read<Row>(first), read<Row>(first + plane.pitch)};
    std::byte* later = plane.pixels + ptrdiff_t{block.later_samples} * Bytes;
    for (int sample = 1; sample < samples; ++sample) write(later + (sample - 1) * sizeof rows, rows);
}

/// Splits every block that a rectangle touches.
inline void split_blocks(const Plane& plane, int samples, const Rect& rect) {
    if (plane.blocks == nullptr) return;
    with_pixel_bytes(plane.pixel_bytes, [&]<int Bytes>() {
        for (int y = rect.y & -block_height; y < rect.bottom(); y += block_height) {
            for (int x = rect.x & -block_width; x < rect.right(); x += block_width)
                split_block<Bytes>(plane, samples, x, y);
        }
    });
}

/// Lets the first sample stand for all in the block around a pixel. The caller is about to overwrite the whole of it.
TESSERA_INLINE void join_block(const Plane& plane, int x, int y) { plane.block(x, y).is_split = 0; }

/// Joins a rectangle's blocks, if the plane has such blocks and the rectangle cuts none. Returns whether it did so.
inline bool join_blocks(const Plane& plane, const Rect& rect) {
    const bool is_whole = rect.x % block_width == 0 && rect.y % block_height == 0 &&
                          (rect.right() % block_width == 0 || rect.right() == plane.width) &&
                          (rect.bottom() % block_height == 0 || rect.bottom() == plane.height);
    if (plane.blocks == nullptr || !is_whole) return false;
    for (int y = rect.y; y < rect.bottom(); y += block_height) {
        for (Plane::Block& block : std::span(&plane.block(rect.x, y), &plane.block(rect.right() - 1, y) + 1))
            block.is_split = 0;
    }
    return true;
}

}  // namespace TESSERA_ISA
}  // namespace tessera
