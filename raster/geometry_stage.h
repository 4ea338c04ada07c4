#pragma once

#include "raster/primitive_assembly.h"

namespace tessera {

/// Takes a chunk from its segments to binned primitives: assembly, vertex shading, culling, clipping and binning.
/// Each worker has one, for its scratch memory.
class alignas(64) GeometryStage {
public:
    void process(Chunk& chunk, std::span<const PreparedDraw> draws, const TileGrid& grid, int samples);

private:
    void add_segment(Chunk& chunk, const Segment& segment, const PreparedDraw& draw, const TileGrid& grid, int samples);
    void find_runs(Chunk& chunk);
    void sort_into_rows(Chunk& chunk, const TileGrid& grid);

    PrimitiveAssembly assembly_;

    std::vector<std::byte> constants_;
    ScratchArray<float> vertices_;  ///< Of one segment.
    ScratchArray<Vec4f> clip_positions_;
    ScratchArray<uint32_t> offsets_;  ///< Of each corner's vertex among those.
    /// The tiles that each of the chunk's primitives may touch: columns as in a BinEntry, and the first row below the
    /// last.
    ScratchArray<uint32_t> columns_, rows_;
};

}  // namespace tessera
