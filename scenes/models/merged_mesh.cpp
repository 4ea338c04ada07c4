#include "pipeline/frame/deformation.h"
#include "raster/work/topology.h"
#include "scenes/models/importers.h"

namespace tessera {
namespace {

void append_part(MeshData& merged, const Mesh& mesh, const Placement& placement) {
    const MeshData& part = mesh.data();
    const auto first = static_cast<uint32_t>(merged.positions.size());
    const Mat4f& to_world = placement.to_world;
    for (size_t i = 0; i < mesh.vertex_count(); ++i) {
        const auto attribute = [&](const VertexStream& stream, Vec4f otherwise) {
            return stream.empty() ? otherwise : stream[i];
        };
        const Vec4f tangent = attribute(part.tangents, {0, 0, 0, 1});
        merged.positions.push_back(transform_point(to_world, part.positions[i].xyz()));
        merged.normals.push_back(transform_direction(placement.normal_to_world, attribute(part.normals, {}).xyz()));
        merged.tangents.push_back(
            Vec4f{transform_direction(to_world, tangent.xyz()), placement.mirrors ? -tangent.w : tangent.w});
        merged.colors.push_back(attribute(part.colors, {1, 1, 1, 1}));
        merged.uvs.push_back(attribute(part.uvs, {}).xy());
        merged.second_uvs.push_back(attribute(part.second_uvs, {}).xy());
    }
    for (uint32_t i = 0; i < primitive_count(part.topology, mesh.element_count()); ++i) {
        auto elements = corner_elements(part.topology, i, mesh.element_count());
        if (placement.mirrors) std::swap(elements[1], elements[2]);
        for (const uint32_t element : elements)
            merged.indices.push_back(first + (part.indices.empty() ? element : part.indices[element]));
    }
}

}  // namespace

MeshData merged_mesh(const Model& model) {
    const std::vector<Mat4f> world = world_matrices(model.objects, 0);
    MeshData merged;
    for (size_t i = 0; i < model.objects.size(); ++i) {
        const Object& object = model.objects[i];
        if (!object.mesh || corner_count(object.mesh->data().topology) != 3) continue;
        const PlacedObject placed = place_mesh(object, i, world[i], world, 0);
        append_part(merged, *placed.mesh, placed);
    }
    return merged;
}

}  // namespace tessera
