// Where a stage's vertices go, 16 at a time: to the rasterizer, or to the records that the next stage reads.
#pragma once

#include "core/simd/lanes.h"
#include "raster/geometry/projection.h"
#include "raster/geometry/records.h"

namespace tessera {
inline namespace TESSERA_ISA {

/// The first `count` lanes, or all.
TESSERA_INLINE LaneBits first_lanes(size_t count) {
    return all_lanes >> (lane_count - std::min<size_t>(lane_count, count));
}

/// Gives each lane the numbers of the record at `record_of(lane)`.
template <class RecordOf>
TESSERA_INLINE void load_records(int numbers, Float* wide, RecordOf record_of) {
    std::array<const float*, lane_count> records;
    for (int lane = 0; lane < lane_count; ++lane) records[lane] = record_of(lane);
    for (int first = 0; first < numbers; first += 4) {
        const Vec4 four = gather_four([&](int lane) { return records[lane] + first; });
        unroll<4>([&](int c) {
            if (first + c < numbers) wide[first + c] = four[c];
        });
    }
}

/// What a stage puts out for one vertex, in fours. Zeroing all of it for every draw would take too long.
union VertexOutputs {
    Vec4 groups[max_vertex_numbers / 4];
    VertexOutputs() {}  // NOLINT(modernize-use-equals-default): the default one would be deleted.
};

class RecordWriter {
public:
    explicit RecordWriter(VertexRecords& records) : floats_(records.floats), size_(record_size(records.numbers)) {
        outputs_.groups[size_ / 4 - 1] = {};
    }

    Vec4* outputs() { return outputs_.groups; }

    /// Appends the outputs of the first `count` lanes.
    TESSERA_INLINE void append(size_t count) {
        const size_t size = size_;
        float* const records = floats_.spare(lane_count * size);
        floats_.grow(count * size);
        for (size_t first = 0; first < size; first += 4)
            scatter_four(outputs_.groups[first / 4], [&](size_t lane) { return records + lane * size + first; });
    }

private:
    ScratchArray<float>& floats_;
    size_t size_;
    VertexOutputs outputs_;
};

/// Projects the vertices, and marks those whose primitives the clipper must see.
class ScreenWriter {
public:
    ScreenWriter(const PreparedDraw& draw, ScreenVertices destination)
        : draw_(draw), destination_(destination), projection_(draw.viewport, draw.state->depth_clamp) {
        outputs_.groups[draw.vertex_size / 4 - 1] = {};
    }

    /// The position, and then the varyings.
    Vec4* outputs() { return outputs_.groups; }

    /// Appends the outputs of the first `count` lanes.
    TESSERA_INLINE void append(size_t count) {
        append(count, [](size_t lane) { return lane; });
    }

    /// `place_of(lane)` is below 16. The places from `count` on are for the lanes that are left out.
    template <class PlaceOf>
    TESSERA_INLINE void append(size_t count, PlaceOf place_of) {
        const size_t size = draw_.vertex_size;
        float* const shaded = destination_.vertices.spare(lane_count * size);
        Vec4f* const clip = destination_.clip_positions.spare(lane_count);
        destination_.vertices.grow(count * size);
        destination_.clip_positions.grow(count);

        const Vec4 position = outputs_.groups[0];
        Mask inside = projection_.needs_no_clipping(position);
        for (int index = 0; index < draw_.distances.count; ++index) {
            const int varying = draw_.distances.varyings[index];
            const Float distance = outputs_.groups[1 + varying / 4][varying % 4];
            inside = inside && (index < draw_.distances.clip_count ? distance >= 0 : !(distance < 0));
        }
        Vec4 projected = projection_.to_screen(position);
        projected.x = select(inside, projected.x, reinterpret<Float>(Int(ScreenVertex::needs_clipping)));
        scatter_four(position, [&](size_t lane) { return clip + place_of(lane); });
        scatter_four(projected, [&](size_t lane) { return shaded + place_of(lane) * size; });
        for (size_t first = 4; first < size; first += 4)
            scatter_four(outputs_.groups[first / 4],
                         [&](size_t lane) { return shaded + place_of(lane) * size + first; });
    }

private:
    const PreparedDraw& draw_;
    ScreenVertices destination_;
    Projection projection_;
    VertexOutputs outputs_;
};

}  // namespace TESSERA_ISA
}  // namespace tessera
