#include "raster/geometry/vertex_stage.h"

#include <memory>
#include <numeric>

#include <tessera/raster/shader.h>

#include "raster/geometry/projection.h"

namespace tessera {
namespace {

/// Overwrites as many components as the stream has. The rest keep their defaults.
template <int N>
void fetch(const VertexStream& stream, const uint32_t* ids, Vector<Float, N>& attribute) {
    if (stream.empty()) return;
    const auto take = [&](const Vec4& values, int count) {
        unroll<N>([&](int c) {
            if (c < count) attribute[c] = values[c];
        });
    };
    const float* values = stream.values.data();
    if (stream.components == 2) {
        const auto [u, v] = gather_two([&](int lane) { return values + size_t{2} * ids[lane]; });
        take({as_float(u), as_float(v), 0, 0}, 2);
    } else if (stream.components == 4) {
        take(gather_four([&](int lane) { return values + size_t{4} * ids[lane]; }), 4);
    } else if (stream.values.size() == 3) {
        take(stream[0], 3);
    } else {
        // Four numbers are read at once: a vertex's own and the one before or, for the first, the one after.
        const Uint id = load_lanes(ids);
        const auto starts = lanes_of(max(as_int(id + id + id) - 1, 0));
        const Vec4 four = gather_four([&](int lane) { return values + starts[lane]; });
        take({select(id == 0, four.xyz(), Vec3{four.y, four.z, four.w}), 0}, 3);
    }
}

void fetch_attributes(const MeshData& mesh, const uint32_t* ids, Vertex& vertex) {
    fetch(mesh.positions, ids, vertex.position);
    fetch(mesh.normals, ids, vertex.normal);
    fetch(mesh.tangents, ids, vertex.tangent);
    fetch(mesh.colors, ids, vertex.color);
    fetch(mesh.uvs, ids, vertex.uvw);
    fetch(mesh.second_uvs, ids, vertex.second_uv);
    vertex.uv = vertex.uvw.xy();
}

}  // namespace

[[gnu::flatten]] void shade_vertices(const PreparedDraw& draw, const void* constants, const PrimitiveAssembly& assembly,
                                     ScratchArray<float>& vertices, ScratchArray<Vec4f>& clip_positions) {
    const size_t count = assembly.vertex_count(), size = draw.vertex_size;
    float* shaded = vertices.spare((count + lane_count) * size);
    Vec4f* clip = clip_positions.spare(count + lane_count);
    vertices.grow(count * size);
    clip_positions.grow(count);

    const Projection projection(draw.viewport);
    // The instances of a small mesh soon bring the same batches of attributes round again, and those are fetched once.
    constexpr size_t longest_cycle = 16;
    const size_t cycle = std::lcm(assembly.period(), lane_count) / lane_count;
    const bool repeats = cycle > 0 && cycle <= longest_cycle;
    union Inputs {
        Vertex batches[longest_cycle];
        Inputs() {}  // NOLINT(modernize-use-equals-default): most are never used, so none is initialised here.
    } inputs;
    std::uninitialized_default_construct_n(inputs.batches, repeats ? cycle : 1);

    std::array<Vec4, 1 + max_varyings / 4> out;  // A Projected, seen as the position and then varyings in fours.
    for (size_t first = 0, turn = 0; first < count; first += lane_count) {
        Vertex& in = inputs.batches[turn];
        if (repeats && ++turn == cycle) turn = 0;
        if (draw.mesh != nullptr && (!repeats || first < cycle * lane_count))
            fetch_attributes(draw.mesh->data(), assembly.vertex_ids() + first, in);
        in.vertex_id = as_int(load_lanes(assembly.vertex_ids() + first));
        in.instance_id = as_int(load_lanes(assembly.instance_ids() + first));
        draw.code->vertex(constants, &in, out.data());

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
