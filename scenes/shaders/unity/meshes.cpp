#include "scenes/shaders/unity/meshes.h"

#include <numeric>

namespace tessera::unity {
namespace {

void scale_stream(VertexStream& stream, Vec4f factors) {
    for (size_t i = 0; i < stream.values.size(); ++i)
        stream.values[i] *= factors[static_cast<int>(i % stream.components)];
}

/// Turns the texture by half a circle on some of the vertices.
void turn_texture(MeshData& mesh, size_t first, size_t end) {
    for (size_t vertex = first; vertex < end; ++vertex) {
        for (float& uv : std::span(mesh.uvs.values).subspan(vertex * mesh.uvs.components, 2)) uv = 1 - uv;
        for (float& axis : std::span(mesh.tangents.values).subspan(vertex * mesh.tangents.components, 3)) axis = -axis;
    }
}

}  // namespace

MeshData mirrored(MeshData mesh, int axis) {
    Vec4f factors(1);
    factors[axis] = -1;
    scale_stream(mesh.positions, factors);
    scale_stream(mesh.normals, factors);
    scale_stream(mesh.tangents, {factors.xyz(), -1});
    if (mesh.topology != Topology::triangles) return mesh;
    if (mesh.indices.empty()) {
        mesh.indices.resize(mesh.positions.size());
        std::iota(mesh.indices.begin(), mesh.indices.end(), 0);
    }
    for (size_t first = 0; first + 2 < mesh.indices.size(); first += 3)
        std::swap(mesh.indices[first + 1], mesh.indices[first + 2]);
    return mesh;
}

MeshData as_in_unity(MeshData mesh, std::string_view name) {
    const size_t count = mesh.positions.size();
    if (name == "plane") {
        scale_stream(mesh.positions, {10, 1, 10, 1});
        turn_texture(mesh, 0, count);
    } else if (name == "cube") {
        turn_texture(mesh, count / 6 * 2, count / 6 * 5);  // The top, the bottom and the face towards the camera.
    } else if (name == "cylinder") {
        scale_stream(mesh.positions, {1, 2, 1, 1});
    }
    return mirrored(std::move(mesh), 2);
}

MeshData capsule_from(MeshData sphere) {
    for (size_t vertex = 0; vertex < sphere.positions.size(); ++vertex) {
        float& height = sphere.positions.values[vertex * sphere.positions.components + 1];
        height += height > 0 ? 0.5f : -0.5f;
        sphere.uvs.values[vertex * sphere.uvs.components + 1] = (1 - height) / 2;
    }
    return sphere;
}

void turn_uvs_over(MeshData& mesh) {
    for (VertexStream* uvs : {&mesh.uvs, &mesh.second_uvs}) {
        for (size_t i = 1; i < uvs->values.size(); i += uvs->components) uvs->values[i] = 1 - uvs->values[i];
    }
}

}  // namespace tessera::unity
