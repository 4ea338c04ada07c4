#include <tessera/raster/primitive_stages.h>

#include "raster/geometry/patch_store.h"
#include "raster/geometry/tessellator.h"
#include "raster/geometry/vertex_stage.h"
#include "raster/geometry/vertex_writers.h"

namespace tessera {

void ControlStage::run(const PreparedDraw& draw, const Segment& segment, ControlledPatch* patches, float* records) {
    const TessellationInterface& tessellation = *draw.interface().tessellation;
    const int numbers = tessellation.vertex_numbers;
    assembly_.assemble(draw, segment);
    vertices_.clear(numbers);
    shade_vertices(draw, memory_, assembly_, vertices_);

    const PrimitiveList given = assembly_.primitives();
    const size_t size = record_size(tessellation.patch_numbers);
    const size_t readable = tessellation.patch_size > 0 ? tessellation.patch_size : max_patch_size;
    assert(given.stride <= readable);
    auto* const inputs = inputs_.zeroed<Float>(readable * numbers);
    auto* const outputs = outputs_.zeroed<Float>(size);
    StageCall shader(*draw.program, draw.program->tess_control, draw.vertex_bindings, draw.launch(), memory_);

    for (size_t first = 0; first < given.count; first += lane_count) {
        const auto patch_of = [&](size_t lane) { return std::min<size_t>(first + lane, given.count - 1); };
        for (size_t vertex = 0; vertex < given.stride; ++vertex) {
            load_records(numbers, inputs + vertex * numbers,
                         [&](int lane) { return vertices_[given.vertices[patch_of(lane) * given.stride + vertex]]; });
        }
        PatchInvocation invocation{as_int(from_lanes<uint32_t>([&](int lane) { return given.ids[patch_of(lane)]; })),
                                   static_cast<int>(given.stride)};
        shader.run(first_lanes(given.count - first), &invocation, inputs, outputs);

        for (size_t number = 0; number < size; number += 4) {
            float left_out[4];  // What follows the last record is another worker's.
            scatter_four(read<Vec4>(outputs + number), [&](size_t lane) {
                return first + lane < given.count ? records + (first + lane) * size + number : left_out;
            });
        }
    }
    for (size_t patch = 0; patch < given.count; ++patch) {
        const float* record = records + patch * size;
        patches[patch] = {record, given.ids[patch], PatchLevels(tessellation.mode, record).primitive_count()};
    }
}

}  // namespace tessera
