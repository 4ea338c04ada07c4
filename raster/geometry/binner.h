#pragma once

#include "raster/geometry/wave_memory.h"
#include "raster/work/chunk.h"

namespace tessera {

/// The first and the last row of tiles that a primitive may touch, in the low and the high half of one word.
struct RowRange {
    static constexpr int row_bits = 16;

    template <class T>
    static T of(const T& first, const T& last) {
        return first | last << row_bits;
    }
    static uint32_t first(uint32_t range) { return range & ((1U << row_bits) - 1); }
    static uint32_t last(uint32_t range) { return range >> row_bits; }
};

/// What culling and clipping left of a chunk's primitives, in the order they were submitted.
struct Survivors {
    ScratchArray<float> vertices;  ///< All that were shaded.
    ScratchArray<Primitive> primitives;
    /// The tiles that each primitive may touch: columns as in a BinEntry, and rows as a RowRange.
    ScratchArray<uint32_t> columns, rows;
    size_t submitted = 0;  ///< How many primitives there were before.

    void clear() {
        submitted = 0;
        vertices.clear();
        primitives.clear();
        columns.clear();
        rows.clear();
    }
};

/// Lists the primitives that each row of tiles may hold, and stores them for the tiles to read.
class Binner {
public:
    /// Fills in the chunk's arrays. It overwrites parts of the survivors, which are of no use afterwards.
    void fill(Chunk& chunk, Survivors& survivors, std::span<const PreparedDraw> draws, const TileGrid& grid,
              WaveMemory& memory);

private:
    void find_runs(Survivors& survivors);
    void sort_into_rows(const Survivors& survivors, const TileGrid& grid);
    size_t floats_in_use(const Survivors& survivors, std::span<const PreparedDraw> draws);

    ScratchArray<uint32_t> run_starts_, bin_entries_;
    std::vector<uint32_t> row_starts_;
    std::vector<uint8_t> is_counted_;  ///< For each place where a vertex may start.
};

}  // namespace tessera
