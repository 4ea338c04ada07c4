#include "raster/vertex_stage.h"

#include <tessera/raster/shader.h>

#include "raster/projection.h"

namespace tessera {
namespace {

/// Overwrites as many components as the stream has. The rest keep their defaults.
template <int N>
void fetch(const VertexStream& stream, const uint32_t* ids, Vector<Float, N>& attribute) {
    if (stream.empty()) return;
    const float* values = stream.values.data();
    const Int index = as_int(load_lanes(ids)) * stream.components;
    const auto take_two = [&](int first) {
        const auto words = gather_word_pairs<sizeof(float)>(values + first, index);
        unroll<2>([&](int i) {
            if (first + i < N) attribute[first + i] = as_float(words[i]);
        });
    };
    take_two(0);
    if constexpr (N > 2) {
        if (stream.components == 3) attribute.z = as_float(gather_words(values + 2, index));
        if (stream.components == 4) take_two(2);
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
    Vertex in;
    std::array<Vec4, 1 + max_varyings / 4> out;  // A Projected, seen as the position and then varyings in fours.
    for (size_t first = 0; first < count; first += lane_count) {
        if (draw.mesh != nullptr) fetch_attributes(draw.mesh->data(), assembly.vertex_ids() + first, in);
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
