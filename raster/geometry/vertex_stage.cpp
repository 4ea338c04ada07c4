#include "raster/geometry/vertex_stage.h"

#include <numeric>

#include "raster/geometry/vertex_fetch.h"
#include "raster/geometry/vertex_writers.h"

namespace tessera {
namespace {

template <class Writer>
[[gnu::flatten]] void shade_into(const PreparedDraw& draw, StageMemory& memory, const PrimitiveAssembly& assembly,
                                 Writer&& writer) {
    const ProgramInterface& interface = draw.interface();
    StageCall shader(*draw.program, draw.program->vertex, draw.vertex_bindings, draw.launch(), memory);

    // The instances of a small mesh soon bring the same batches of attributes round again, and those are fetched once.
    Float inputs[3 * max_vertex_inputs];
    const size_t cycle = std::lcm(assembly.period(), lane_count) / lane_count, stride = interface.input_count;
    const bool repeats = cycle > 0 && cycle * stride <= std::size(inputs);
    const VertexFetch fetch(interface.attributes, draw.mesh);
    for (size_t turn = 0; turn < (repeats ? cycle : 1); ++turn) fetch.fill_defaults(inputs + turn * stride);

    const size_t count = assembly.vertex_count();
    for (size_t first = 0, turn = 0; first < count; first += lane_count) {
        Float* in = inputs + turn * stride;
        if (repeats && ++turn == cycle) turn = 0;
        if (!repeats || first < cycle * lane_count) fetch.read(assembly.vertex_ids() + first, in);
        in[interface.ids_offset] = as_float(load_lanes(assembly.vertex_ids() + first));
        in[interface.ids_offset + 1] = as_float(load_lanes(assembly.instance_ids() + first));
        shader.run(first_lanes(count - first), nullptr, in, writer.outputs());
        writer.append(std::min<size_t>(lane_count, count - first));
    }
}

}  // namespace

void shade_vertices(const PreparedDraw& draw, StageMemory& memory, const PrimitiveAssembly& assembly,
                    ScreenVertices destination) {
    shade_into(draw, memory, assembly, ScreenWriter(draw, destination));
}

void shade_vertices(const PreparedDraw& draw, StageMemory& memory, const PrimitiveAssembly& assembly,
                    VertexRecords& destination) {
    shade_into(draw, memory, assembly, RecordWriter(destination));
}

}  // namespace tessera
