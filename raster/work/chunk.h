// What the geometry stages hand to the tiles. A pass's primitives are cut into chunks of a fixed count, which are
// shaded and binned in parallel, and which each tile then reads in the order they were submitted.
#pragma once

#include <bit>

#include "raster/work/draw.h"
#include "raster/work/scratch_array.h"

namespace tessera {

inline constexpr uint32_t primitives_per_chunk = 4096;

struct TileGrid {
    int width_bits, height_bits;
    int columns, rows;

    /// Both sides of a tile are powers of two.
    TileGrid(const Framebuffer& framebuffer, int tile_width, int tile_height)
        : width_bits(std::countr_zero(static_cast<unsigned>(tile_width))),
          height_bits(std::countr_zero(static_cast<unsigned>(tile_height))),
          columns((framebuffer.width + tile_width - 1) / tile_width),
          rows((framebuffer.height + tile_height - 1) / tile_height) {}

    Rect tile(int column, int row) const {
        return {column << width_bits, row << height_bits, 1 << width_bits, 1 << height_bits};
    }
};

/// Consecutive primitives of one draw, numbered through all its instances.
struct Segment {
    uint32_t draw;
    uint32_t first;
    uint32_t count;
};

/// A triangle, line or point that survived culling and clipping.
struct Primitive {
    std::array<uint32_t, 3> corners;  ///< Where its ScreenVertex starts in the chunk's `vertices`.
    uint32_t id;
    uint32_t draw;
};

/// A run of primitives in the list of one row of tiles: its index, and the first and last column that it may touch.
/// Binning by rows alone bounds the memory, and a tile picks its own entries out of the row 16 at a time.
struct BinEntry {
    static constexpr int column_bits = 8;  ///< The narrowest tiles, 64 pixels wide, in the widest image.

    template <class T>
    static T columns(const T& first, const T& last) {
        return first | last << column_bits;
    }
    static uint32_t with_run(uint32_t columns, uint32_t run) { return columns | run << 2 * column_bits; }

    template <class T>
    static T first_column(const T& entry) {
        return entry & ((1 << column_bits) - 1);
    }
    template <class T>
    static T last_column(const T& entry) {
        return first_column(entry >> column_bits);
    }
    static uint32_t run(uint32_t entry) { return entry >> 2 * column_bits; }
};

/// Clipping by six planes makes at most seven triangles of one.
inline constexpr uint32_t most_pieces = 7;
static_assert(primitives_per_chunk * most_pieces <= 1U << (32 - 2 * BinEntry::column_bits));

/// Aligned, so that threads that fill neighbouring chunks share no cache line.
struct alignas(64) Chunk {
    std::vector<Segment> segments;

    // These lie in the wave's memory.
    std::span<const float> vertices;
    std::span<const Primitive> primitives;
    /// Consecutive primitives that touch the same tiles are binned as one run. This is where each starts, and the end.
    std::span<const uint32_t> run_starts;
    std::span<const uint32_t> bin_entries;  ///< Row by row, with room after the last for a wide read.
    std::span<const uint32_t> row_starts;   ///< One for each row of tiles, and the end.
};

}  // namespace tessera
