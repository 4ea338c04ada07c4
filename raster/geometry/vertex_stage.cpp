#include "raster/geometry/vertex_stage.h"

#include <numeric>

#include "raster/geometry/projection.h"
#include "raster/geometry/vertex_fetch.h"

namespace tessera {

[[gnu::flatten]] void shade_vertices(const PreparedDraw& draw, StageMemory& memory, const PrimitiveAssembly& assembly,
                                     ScratchArray<float>& vertices, ScratchArray<Vec4f>& clip_positions) {
    const size_t count = assembly.vertex_count(), size = draw.vertex_size;
    float* shaded = vertices.spare((count + lane_count) * size);
    Vec4f* clip = clip_positions.spare(count + lane_count);
    vertices.grow(count * size);
    clip_positions.grow(count);

    const Projection projection(draw.viewport, draw.state->depth_clamp);
    const ProgramInterface& interface = draw.interface();
    StageCall shader(*draw.program, draw.program->vertex, draw.vertex_bindings, draw.launch(), memory);

    // The instances of a small mesh soon bring the same batches of attributes round again, and those are fetched once.
    Float inputs[3 * max_vertex_inputs];
    const size_t cycle = std::lcm(assembly.period(), lane_count) / lane_count, stride = interface.input_count;
    const bool repeats = cycle > 0 && cycle * stride <= std::size(inputs);
    const VertexFetch fetch(interface.attributes, draw.mesh);
    for (size_t turn = 0; turn < (repeats ? cycle : 1); ++turn) fetch.fill_defaults(inputs + turn * stride);

    // The position, and then the varyings in fours. Zeroing all of it for every draw would take too long.
    union Outputs {
        Vec4 groups[1 + max_varyings / 4];
        Outputs() {}  // NOLINT(modernize-use-equals-default): the default one would be deleted.
    } outputs;
    Vec4* const out = outputs.groups;
    out[size / 4 - 1] = {};

    for (size_t first = 0, turn = 0; first < count; first += lane_count) {
        Float* in = inputs + turn * stride;
        if (repeats && ++turn == cycle) turn = 0;
        if (!repeats || first < cycle * lane_count) fetch.read(assembly.vertex_ids() + first, in);
        in[interface.ids_offset] = as_float(load_lanes(assembly.vertex_ids() + first));
        in[interface.ids_offset + 1] = as_float(load_lanes(assembly.instance_ids() + first));
        const LaneBits existing = all_lanes >> (lane_count - std::min<size_t>(lane_count, count - first));
        shader.run(existing, nullptr, in, out);

        const Vec4 position = out[0];
        const Mask inside = projection.needs_no_clipping(position);
        out[0] = projection.to_screen(position);
        out[0].x = select(inside, out[0].x, reinterpret<Float>(Int(ScreenVertex::needs_clipping)));
        scatter_four(position, [&](size_t lane) { return clip + first + lane; });
        for (size_t group = 0; group < size / 4; ++group) {
            scatter_four(out[group], [&](size_t lane) { return shaded + (first + lane) * size + group * 4; });
        }
    }
}

}  // namespace tessera
