#include "pipeline/frame/deformation.h"
#include "pipeline/frame/hidden_objects.h"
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

bool has_triangles(const Object& object) { return object.mesh && corner_count(object.mesh->data().topology) == 3; }

/// What `append_part` adds.
uint64_t part_bytes(const Mesh& mesh) {
    constexpr uint64_t numbers_per_vertex = 3 + 3 + 4 + 4 + 2 + 2;
    const uint64_t triangles = primitive_count(mesh.data().topology, mesh.element_count());
    return mesh.vertex_count() * numbers_per_vertex * sizeof(float) + triangles * 3 * sizeof(uint32_t);
}

}  // namespace

std::shared_ptr<const Mesh> merged_mesh(const Model& model, MemoryBudget& budget, const WarningHandler& warn) {
    if (std::ranges::any_of(model.objects, [](const Object& object) { return object.mesh && !has_triangles(object); }))
        warn("the model's lines and points are ignored, since a mesh takes only its triangles");
    // Objects that share a mesh each get a copy of it here, so this can be far larger than the model.
    uint64_t bytes = 0;
    for (const Object& object : model.objects) bytes += has_triangles(object) ? part_bytes(*object.mesh) : 0;
    budget.charge(bytes);

    const std::vector<Mat4f> world = world_matrices(model.objects, 0);
    const HiddenObjects hidden(model.objects, 0);
    MeshData merged;
    const Material* last_material = nullptr;
    for (size_t i = 0; i < model.objects.size(); ++i) {
        if (!has_triangles(model.objects[i]) || hidden.contains(i)) continue;
        const PlacedObject placed = place_mesh(model.objects[i], i, world[i], world, 0);
        if (merged.submeshes.empty() || placed.material != last_material)
            merged.submeshes.push_back({static_cast<uint32_t>(merged.indices.size())});
        last_material = placed.material;
        append_part(merged, *placed.mesh, placed);
        merged.submeshes.back().count = static_cast<uint32_t>(merged.indices.size()) - merged.submeshes.back().first;
    }
    return std::make_shared<const Mesh>(std::move(merged));
}

}  // namespace tessera
