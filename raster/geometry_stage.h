#pragma once

#include "raster/primitive_assembly.h"

namespace tessera {

/// Takes a chunk from its segments to binned primitives: assembly, vertex shading, culling, clipping and binning.
/// Each worker has one, for its scratch memory.
class alignas(64) GeometryStage {
public:
    void process(Chunk& chunk, std::span<const PreparedDraw> draws, const TileGrid& grid, int samples);

    /// The tiles that a primitive may touch.
    struct TileSpan {
        uint32_t columns;  ///< As in a BinEntry.
        uint16_t first_row, last_row;
    };

private:
    void add_segment(Chunk& chunk, const Segment& segment, const PreparedDraw& draw, const TileGrid& grid, int samples);
    void sort_into_rows(Chunk& chunk, const TileGrid& grid);

    PrimitiveAssembly assembly_;
    ScratchArray<Vec4f> clip_positions_;
    ScratchArray<TileSpan> spans_;  ///< One for each of the chunk's primitives.
};

}  // namespace tessera
