// A Wavefront OBJ file as objects: one for each material of each of its groups.
#include <unordered_map>

#include <xxhash.h>

#include "core/parallel.h"
#include "scenes/importers.h"
#include "scenes/obj/materials.h"
#include "scenes/obj/polygon.h"

namespace tessera {
namespace {

using Vec3d = Vector<double, 3>;

struct HashOfBytes {
    template <class Key>
    size_t operator()(const Key& key) const {
        return XXH3_64bits(&key, sizeof key);
    }
};

std::vector<Vec3f> positions_of(const ObjFile& file, const ObjFace& face) {
    std::vector<Vec3f> positions(face.corner_count);
    std::ranges::transform(file.corners_of(face), positions.begin(),
                           [&](const ObjCorner& corner) { return file.positions[corner.position]; });
    return positions;
}

Vec3f unit_or_zero(const Vec3d& normal) { return length(normal) > 0 ? Vec3f(normalize(normal)) : Vec3f(); }

/// Where they lack normals, the faces of a smoothing group share one at each position, whatever their part.
void add_smooth_normals(ObjFile& file) {
    std::vector<Vec3d> sums(file.normals.begin(), file.normals.end());
    std::unordered_map<std::array<int, 2>, int, HashOfBytes> by_position_and_group;
    for (const ObjPart& part : file.parts) {
        for (const ObjFace& face : part.faces) {
            if (face.smoothing_group == 0) continue;
            const Vec3d face_normal = polygon_normal(positions_of(file, face));
            for (ObjCorner& corner : file.corners_of(face)) {
                if (corner.normal != ObjCorner::missing) continue;
                const auto [shared, is_new] =
                    by_position_and_group.try_emplace({corner.position, face.smoothing_group}, sums.size());
                if (is_new) sums.emplace_back();
                corner.normal = shared->second;
                sums[corner.normal] += face_normal;
            }
        }
    }
    file.normals.resize(sums.size());
    std::ranges::transform(sums, file.normals.begin(), unit_or_zero);
}

/// Corners that have everything in common become one vertex. One without a normal takes its face's.
MeshData mesh_of(const ObjFile& file, const ObjPart& part) {
    MeshData mesh;
    std::unordered_map<ObjCorner, uint32_t, HashOfBytes> shared;
    const auto vertex_of = [&](const ObjCorner& corner, const Vec3f& face_normal) {
        const auto next = static_cast<uint32_t>(mesh.positions.size());
        const bool has_normal = corner.normal != ObjCorner::missing;
        const uint32_t vertex = has_normal ? shared.try_emplace(corner, next).first->second : next;
        if (vertex != next) return vertex;
        mesh.positions.push_back(file.positions[corner.position]);
        mesh.normals.push_back(has_normal ? file.normals[corner.normal] : face_normal);
        if (!file.colors.empty()) mesh.colors.push_back(file.colors[corner.position]);
        const Vec2f uv = corner.uv != ObjCorner::missing ? file.uvs[corner.uv] : Vec2f();
        mesh.uvs.push_back(Vec2f{uv.x, 1 - uv.y});
        return vertex;
    };
    std::vector<uint32_t> vertices;
    for (const ObjFace& face : part.faces) {
        const std::vector<Vec3f> positions = positions_of(file, face);
        const Vec3f face_normal = unit_or_zero(polygon_normal(positions));
        vertices.clear();
        for (const ObjCorner& corner : file.corners_of(face)) vertices.push_back(vertex_of(corner, face_normal));
        for (const std::array<size_t, 3>& triangle : triangulate(positions)) {
            for (const size_t corner : triangle) mesh.indices.push_back(vertices[corner]);
        }
    }
    return mesh;
}

}  // namespace

Model import_obj(const std::filesystem::path& path, const Import& context) {
    ObjFile file = read_obj_file(path);
    if (file.parts.empty()) throw Error("the file has no faces");
    const auto materials = obj_materials(file, path, context);
    add_smooth_normals(file);

    Model model;
    model.objects.resize(file.parts.size());
    parallel_for(file.parts.size(), [&](size_t index, int) {
        const ObjPart& part = file.parts[index];
        model.objects[index] = {.name = part.name,
                                .mesh = make_mesh(mesh_of(file, part), context.budget),
                                .material = materials.at(part.material),
                                .place = {path.string()}};
    });
    return model;
}

}  // namespace tessera
