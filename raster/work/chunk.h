// What the geometry stages hand to the tiles. A pass's primitives are cut into chunks of a fixed count, which are
// shaded and binned in parallel, and which each tile then reads in the order they were submitted.
#pragma once

#include <bit>
#include <cassert>

#include "raster/work/draw.h"
#include "raster/work/scratch_array.h"

namespace tessera {

inline constexpr uint32_t primitives_per_chunk = 4096;

struct TileGrid {
    int width_bits, height_bits;
    int columns, rows;
    int layers;

    /// Both sides of a tile are powers of two.
    TileGrid(const Framebuffer& framebuffer, int tile_width, int tile_height)
        : width_bits(std::countr_zero(static_cast<unsigned>(tile_width))),
          height_bits(std::countr_zero(static_cast<unsigned>(tile_height))),
          columns((framebuffer.width + tile_width - 1) / tile_width),
          rows((framebuffer.height + tile_height - 1) / tile_height),
          layers(framebuffer.layers) {
        assert(tile_width == 1 << width_bits && tile_height == 1 << height_bits);
    }

    /// There is one for each row, and the rows of each layer follow those of the one before.
    int bin_count() const { return layers * rows; }

    Rect tile(int column, int row) const {
        return {column << width_bits, row << height_bits, 1 << width_bits, 1 << height_bits};
    }
};

/// A patch whose control stage has run.
struct ControlledPatch {
    const float* numbers;  ///< All that the stage put out, the levels first.
    uint32_t id;
    uint32_t primitive_count;  ///< That the tessellator cuts it into.
};

/// Consecutive primitives of one draw, numbered through all its instances. With a geometry stage it counts the
/// invocations of that, so that one primitive's may be spread over several chunks.
struct Segment {
    uint32_t draw;
    uint32_t first;
    uint32_t count;
    /// With tessellation the primitives are those that these patches are cut into, numbered from the first one's.
    const ControlledPatch* patches = nullptr;
};

/// A triangle, line or point that survived culling and clipping.
struct Primitive {
    std::array<uint32_t, 3> corners;  ///< Where its ScreenVertex starts in the chunk's `vertices`.
    uint32_t id;
    uint32_t draw;
};

/// Which of the bound layers it is drawn to.
inline int layer_of(const Primitive& primitive, const float* vertices, const ProgramInterface& shader, int layers) {
    if (shader.layer_varying < 0) return 0;
    const float* vertex = vertices + primitive.corners[shader.flat_from_last_vertex ? 2 : 0];
    const int layer = std::bit_cast<int>(vertex[ScreenVertex::floats + shader.layer_varying]);
    return layer >= 0 && layer < layers ? layer : 0;
}

/// A run is some consecutive primitives that may touch the same tiles. It has one entry in the bin of each row of those
/// tiles. Having a bin for each row, not for each tile, bounds the memory, and a tile picks its own entries out of its
/// row's bin 16 at a time.
///
/// An entry is one word. From its low end it holds the first column of tiles, the last column, and the run's index.
struct BinEntry {
    static constexpr int column_bits = 8;  ///< Enough for the narrowest tiles, of 64 pixels, in the widest image.
    static constexpr int run_shift = 2 * column_bits, run_bits = 32 - run_shift;

    template <class T>
    static T columns(const T& first, const T& last) {
        return first | last << column_bits;
    }
    static uint32_t with_run(uint32_t columns, uint32_t run) {
        assert(columns < 1U << run_shift && run < 1U << run_bits);
        return columns | run << run_shift;
    }

    template <class T>
    static T first_column(const T& entry) {
        return entry & ((1 << column_bits) - 1);
    }
    template <class T>
    static T last_column(const T& entry) {
        return first_column(entry >> column_bits);
    }
    static uint32_t run(uint32_t entry) { return entry >> run_shift; }
};

/// The most triangles that clipping makes of one. Their outline has two edges more.
inline constexpr uint32_t most_pieces = 14;
static_assert(primitives_per_chunk * (most_pieces + 2) <= 1U << BinEntry::run_bits);

/// Aligned, so that threads that fill neighbouring chunks share no cache line.
struct alignas(64) Chunk {
    std::vector<Segment> segments;
    uint32_t made_by_stages = 0;  ///< The primitives that tessellation and geometry stages put out, before culling.

    // These lie in the wave's memory.
    std::span<const float> vertices;
    std::span<const Primitive> primitives;
    /// The index of each run's first primitive, and then the number of primitives.
    std::span<const uint32_t> run_starts;
    std::span<const uint32_t> bin_entries;  ///< Row by row, with room after the last for a wide read.
    std::span<const uint32_t> row_starts;   ///< Where each row's entries start, and where the last row's end.
};

}  // namespace tessera
