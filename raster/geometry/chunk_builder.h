#pragma once

#include "raster/geometry/binner.h"
#include "raster/geometry/primitive_assembly.h"

namespace tessera {

/// Takes a chunk from its segments to binned primitives: assembly, vertex shading, culling, clipping and binning.
/// Each worker has one, for its scratch memory.
class alignas(64) ChunkBuilder {
public:
    void process(Chunk& chunk, std::span<const PreparedDraw> draws, const TileGrid& grid, int samples,
                 WaveMemory& memory);

private:
    void add_segment(const Segment& segment, const PreparedDraw& draw, const TileGrid& grid, int samples);

    PrimitiveAssembly assembly_;
    Survivors survivors_;
    Binner binner_;

    // Of one segment.
    StageMemory shader_memory_;
    ScratchArray<Vec4f> clip_positions_;
    ScratchArray<uint32_t> offsets_;  ///< Of each corner's vertex among the survivors'.
};

}  // namespace tessera
