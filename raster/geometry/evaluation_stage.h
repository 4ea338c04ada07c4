#pragma once

#include "raster/geometry/records.h"
#include "raster/geometry/tessellator.h"
#include "raster/work/chunk.h"

namespace tessera {

/// Cuts patches into primitives, and runs the evaluation stage for their vertices. A batch may mix several patches.
class EvaluationStage {
public:
    /// The segment counts primitives from the start of its first patch. The list lasts until the next call.
    PrimitiveList tessellate(const PreparedDraw& draw, const Segment& segment);

    /// Each appends that list's vertices.
    void shade(const PreparedDraw& draw, StageMemory& memory, ScreenVertices destination);
    void shade(const PreparedDraw& draw, StageMemory& memory, VertexRecords& destination);

private:
    struct Point {
        Vec2i place;
        const ControlledPatch* patch;
    };

    void take_whole(const ControlledPatch& patch);
    void take_part(const ControlledPatch& patch, uint32_t first, uint32_t count);
    template <class Writer>
    void shade_points(const PreparedDraw& draw, StageMemory& memory, Writer&& writer);

    Tessellator tessellator_;
    ScratchArray<Point> points_;
    MadePrimitives primitives_;
    std::vector<uint32_t> taken_as_;  ///< For each point of the tessellator's, its number among `points_`.
    WideRoom inputs_;
};

}  // namespace tessera
