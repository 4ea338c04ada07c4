#pragma once

#include "raster/geometry/records.h"
#include "raster/work/chunk.h"

namespace tessera {

/// Finds which vertices a segment needs, so that each is shaded about once, and which of them each primitive uses.
class PrimitiveAssembly {
public:
    void assemble(const PreparedDraw& draw, const Segment& segment);

    /// The vertices to shade. Both lists are padded to a whole batch with copies of their last entry.
    size_t vertex_count() const { return vertex_ids_.size(); }
    const uint32_t* vertex_ids() const { return vertex_ids_.data(); }
    const uint32_t* instance_ids() const { return instance_ids_.data(); }

    /// After how many the vertex ids start again, or 0 if they need not.
    size_t period() const { return period_; }

    /// Each primitive's places in that list, padded likewise with zeros. For the rasterizer those are three corners,
    /// and for a tessellation or geometry stage all its vertices.
    PrimitiveList primitives() const {
        return {corners_.data() + stride_ * skipped_, primitive_ids_.data() + skipped_, count_, stride_};
    }

private:
    void add_instance(const PreparedDraw& draw, uint32_t instance, uint32_t first, uint32_t count);
    void repeat_instance(uint32_t times);
    void take_range(std::span<uint32_t> corners, uint32_t lowest, uint32_t highest);
    void take_distinct(std::span<uint32_t> corners);

    ScratchArray<uint32_t> vertex_ids_, instance_ids_, corners_, primitive_ids_;
    uint32_t count_ = 0, stride_ = 3;
    size_t period_ = 0;
    size_t skipped_ = 0;  ///< Primitives of the first instance that an earlier segment has.
    /// Like a GPU's post-transform cache: by a vertex id's low bits, the place where that vertex may already be.
    std::array<uint32_t, 4096> recent_{};
};

}  // namespace tessera
