#pragma once

#include "raster/geometry/wave_memory.h"
#include "raster/work/chunk.h"

namespace tessera {

/// What culling and clipping left of a chunk's primitives, in the order they were submitted.
struct Survivors {
    ScratchArray<float> vertices;  ///< All that were shaded.
    ScratchArray<Primitive> primitives;
    /// The tiles that each primitive may touch: columns as in a BinEntry, and the first row below the last.
    ScratchArray<uint32_t> columns, rows;

    void clear() {
        vertices.clear();
        primitives.clear();
        columns.clear();
        rows.clear();
    }
};

/// Lists the primitives that each row of tiles may hold, and stores them for the tiles to read.
class Binner {
public:
    /// Fills in the chunk's arrays, and spoils the survivors.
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
