#pragma once

#include "raster/geometry/records.h"
#include "raster/work/chunk.h"

namespace tessera {

/// Runs the geometry stage, with one invocation in each lane, and makes primitives of the strips that those emit.
class GeometryStage {
public:
    /// Runs `count` invocations, from invocation `first` of the first given primitive on. It appends their vertices,
    /// and returns their primitives in the order of the invocations. The list lasts until the next call.
    PrimitiveList run(const PreparedDraw& draw, StageMemory& memory, const PrimitiveList& given,
                      const VertexRecords& vertices, uint32_t first, uint32_t count, ScreenVertices destination);

    /// What one invocation has emitted so far.
    struct Emitted {
        int vertex_count = 0;
        uint32_t in_strip = 0;             ///< How many of those the current strip has.
        std::array<uint32_t, 3> latest{};  ///< The last three, the oldest first.
        ScratchArray<std::array<uint32_t, 3>> primitives;
    };

private:
    std::array<Emitted, 16> lanes_;
    MadePrimitives primitives_;
    WideRoom inputs_;
};

}  // namespace tessera
