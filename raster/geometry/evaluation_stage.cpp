#include "raster/geometry/evaluation_stage.h"

#include <tessera/raster/primitive_stages.h>

#include "raster/geometry/vertex_writers.h"

namespace tessera {

PrimitiveList EvaluationStage::tessellate(const PreparedDraw& draw, const Segment& segment) {
    points_.clear();
    primitives_.clear();
    const ControlledPatch* patch = segment.patches;
    for (uint32_t first = segment.first, left = segment.count; left > 0; ++patch, first = 0) {
        const uint32_t count = std::min(left, patch->primitive_count - first);
        if (count == 0) continue;
        tessellator_.cut({draw.interface().tessellation->mode, patch->numbers});
        count == patch->primitive_count ? take_whole(*patch) : take_part(*patch, first, count);
        left -= count;
    }
    return primitives_.padded();
}

void EvaluationStage::take_whole(const ControlledPatch& patch) {
    const auto start = static_cast<uint32_t>(points_.size());
    Point* point = points_.append(tessellator_.points().size());
    for (const Vec2i place : tessellator_.points()) *point++ = {place, &patch};
    for (const auto& [a, b, c] : tessellator_.primitives())
        primitives_.add({start + a, start + b, start + c}, patch.id);
}

/// Takes only the points that these primitives use.
void EvaluationStage::take_part(const ControlledPatch& patch, uint32_t first, uint32_t count) {
    constexpr uint32_t not_taken = UINT32_MAX;
    const std::span places = tessellator_.points();
    taken_as_.assign(places.size(), not_taken);
    const auto take = [&](uint16_t point) {
        uint32_t& number = taken_as_[point];
        if (number == not_taken) {
            number = static_cast<uint32_t>(points_.size());
            points_.push_back({places[point], &patch});
        }
        return number;
    };
    for (const auto& [a, b, c] : tessellator_.primitives().subspan(first, count))
        primitives_.add({take(a), take(b), take(c)}, patch.id);
}

template <class Writer>
[[gnu::flatten]] void EvaluationStage::shade_points(const PreparedDraw& draw, StageMemory& memory, Writer&& writer) {
    const TessellationInterface& tessellation = *draw.interface().tessellation;
    auto* const inputs = inputs_.zeroed<Float>(tessellation.patch_numbers);
    StageCall shader(*draw.program, draw.program->tess_evaluation, draw.vertex_bindings, draw.launch(), memory);

    const size_t count = points_.size();
    std::fill_n(points_.spare(lane_count), lane_count, Point(points_.all().back()));
    DomainPoint at;
    at.vertex_count = vertices_per_primitive(draw.topology);
    const ControlledPatch* in_all_lanes = nullptr;
    for (size_t first = 0; first < count; first += lane_count) {
        const Point* points = &points_[first];
        // Within a finely cut patch the inputs stay as they are.
        if (points[lane_count - 1].patch != in_all_lanes) {
            load_records(tessellation.patch_numbers, inputs, [&](int lane) { return points[lane].patch->numbers; });
            at.primitive_id = as_int(from_lanes<uint32_t>([&](int lane) { return points[lane].patch->id; }));
            in_all_lanes = points[0].patch == points[lane_count - 1].patch ? points[0].patch : nullptr;
        }
        const auto [u, v] = gather_two([&](int lane) { return &points[lane].place; });
        const Int w = tessellation.mode.domain == Domain::triangles ? domain_one - as_int(u + v) : Int(0);
        at.uvw = to_float(Int3{as_int(u), as_int(v), w}) * (1.0f / domain_one);
        shader.run(first_lanes(count - first), &at, inputs, writer.outputs());
        writer.append(std::min<size_t>(lane_count, count - first));
    }
}

void EvaluationStage::shade(const PreparedDraw& draw, StageMemory& memory, ScreenVertices destination) {
    shade_points(draw, memory, ScreenWriter(draw, destination));
}

void EvaluationStage::shade(const PreparedDraw& draw, StageMemory& memory, VertexRecords& destination) {
    shade_points(draw, memory, RecordWriter(destination));
}

}  // namespace tessera
