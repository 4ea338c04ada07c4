#pragma once

#include "raster/geometry/binner.h"
#include "raster/geometry/evaluation_stage.h"
#include "raster/geometry/geometry_stage.h"
#include "raster/geometry/primitive_assembly.h"

namespace tessera {

/// Takes a chunk from its segments to binned primitives: assembly, the shaders' stages, culling, clipping and binning.
/// Each worker has one, for its scratch memory.
class alignas(64) ChunkBuilder {
public:
    void process(Chunk& chunk, std::span<const PreparedDraw> draws, const TileGrid& grid, int samples,
                 WaveMemory& memory);

private:
    PrimitiveList run_stages(const Segment& segment, const PreparedDraw& draw);
    void keep_visible(const PrimitiveList& primitives, uint32_t start, const PreparedDraw& draw, uint32_t draw_index,
                      const TileGrid& grid, int samples);

    PrimitiveAssembly assembly_;
    EvaluationStage evaluation_;
    GeometryStage geometry_;
    Survivors survivors_;
    Binner binner_;

    // Of one segment.
    StageMemory shader_memory_;
    VertexRecords before_geometry_;
    ScratchArray<Vec4f> clip_positions_;
    ScratchArray<uint32_t> offsets_;  ///< Of each corner's vertex among the survivors'.
};

}  // namespace tessera
