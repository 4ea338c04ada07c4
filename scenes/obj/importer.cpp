// A Wavefront OBJ file as objects: one for each material of each of its shapes.
#include <sstream>

#include <fmt/core.h>

#include "scenes/importers.h"
#include "scenes/obj/materials.h"
#include "scenes/obj/polygon.h"
#include "scenes/obj/tidy.h"

namespace tessera {
namespace {

struct ObjFile {
    tinyobj::attrib_t attributes;
    std::vector<tinyobj::shape_t> shapes;
    std::string warnings;
};

/// Faces are left whole, since tinyobjloader cuts a concave quad along the wrong diagonal.
ObjFile parse(const TidyObj& source, ObjMaterials& materials) {
    ObjFile file;
    std::istringstream stream(source.text);
    std::vector<tinyobj::material_t> unused;
    std::string errors;
    if (!tinyobj::LoadObj(&file.attributes, &file.shapes, &unused, &file.warnings, &errors, &stream, &materials, false,
                          source.full_color > 0)) {
        throw Error("this is not a valid OBJ file: " + errors.substr(0, errors.find('\n')));
    }
    for (tinyobj::real_t& part : file.attributes.colors) part /= source.full_color;
    return file;
}

template <int N>
Vector<float, N> element(const std::vector<tinyobj::real_t>& values, int index, const char* kind) {
    if (index < 0 || static_cast<size_t>(index) >= values.size() / N) {
        throw Error(
            fmt::format("a face refers to {} {}, but there are {}", kind, int64_t{index} + 1, values.size() / N));
    }
    Vector<float, N> value;
    for (int c = 0; c < N; ++c) value[c] = values[static_cast<size_t>(index) * N + c];
    return value;
}

/// Joins the corners that have everything in common into one vertex.
class MeshBuilder {
public:
    void add_face(const tinyobj::attrib_t& attributes, std::span<const tinyobj::index_t> corners,
                  unsigned smoothing_group) {
        std::vector<Vec3f> positions;
        for (const tinyobj::index_t& corner : corners)
            positions.push_back(element<3>(attributes.vertices, corner.vertex_index, "vertex"));
        const Vector<double, 3> face_normal = polygon_normal(positions);
        // Outside any smoothing group, a face is a group of its own.
        const int64_t group = smoothing_group != 0 ? int64_t{smoothing_group} : -++flat_faces_;

        std::vector<uint32_t> vertices;
        for (const tinyobj::index_t& corner : corners) {
            const bool has_normal = corner.normal_index != -1;
            Vector<double, 3>& normal =
                normals_[has_normal ? NormalKey{corner.normal_index, 0} : NormalKey{corner.vertex_index, group}];
            normal = has_normal ? Vector<double, 3>(element<3>(attributes.normals, corner.normal_index, "normal"))
                                : normal + face_normal;
            vertices.push_back(vertex_of(attributes, corner, &normal));
        }
        for (const auto& triangle : triangulate(positions)) {
            for (const size_t corner : triangle) data_.indices.push_back(vertices[corner]);
        }
    }

    MeshData finish() {
        for (const Vector<double, 3>* normal : vertex_normals_)
            data_.normals.push_back(length(*normal) > 0 ? Vec3f(normalize(*normal)) : Vec3f());
        return std::move(data_);
    }

private:
    /// A normal of the file and 0, or a position and its smoothing group.
    using NormalKey = std::pair<int, int64_t>;

    uint32_t vertex_of(const tinyobj::attrib_t& attributes, const tinyobj::index_t& corner,
                       const Vector<double, 3>* normal) {
        const auto [found, is_new] =
            vertices_.try_emplace({corner.vertex_index, corner.texcoord_index, normal}, data_.positions.size());
        if (!is_new) return found->second;
        data_.positions.push_back(element<3>(attributes.vertices, corner.vertex_index, "vertex"));
        if (!attributes.colors.empty())
            data_.colors.push_back(element<3>(attributes.colors, corner.vertex_index, "vertex"));
        const Vec2f uv = corner.texcoord_index != -1
                             ? element<2>(attributes.texcoords, corner.texcoord_index, "texture coordinate")
                             : Vec2f();
        data_.uvs.push_back(Vec2f{uv.x, 1 - uv.y});  // In OBJ, v runs up.
        vertex_normals_.push_back(normal);
        return found->second;
    }

    MeshData data_;
    std::map<NormalKey, Vector<double, 3>> normals_;
    std::map<std::tuple<int, int, const void*>, uint32_t> vertices_;
    std::vector<const Vector<double, 3>*> vertex_normals_;
    int64_t flat_faces_ = 0;
};

}  // namespace

Model import_obj(const std::filesystem::path& path, const Import& context) {
    const TidyObj source = tidy_obj(path);
    ObjMaterials reader(path, source.libraries, context);
    const ObjFile file = parse(source, reader);

    Model model;
    std::map<int, std::shared_ptr<const Material>> materials;
    size_t faces_read = 0;
    for (const tinyobj::shape_t& shape : file.shapes) {
        std::map<int, MeshBuilder> by_material;
        std::span<const tinyobj::index_t> corners = shape.mesh.indices;
        for (size_t face = 0; face < shape.mesh.num_face_vertices.size(); ++face) {
            const size_t count = source.corner_counts[faces_read++];
            by_material[shape.mesh.material_ids[face]].add_face(file.attributes, corners.first(count),
                                                                shape.mesh.smoothing_group_ids[face]);
            corners = corners.subspan(count);
        }
        for (auto& [index, builder] : by_material) {
            if (!materials.contains(index)) materials[index] = reader.convert(index);
            model.objects.push_back({.name = shape.name,
                                     .mesh = make_mesh(builder.finish(), context.budget),
                                     .material = materials[index],
                                     .place = {path.string()}});
        }
    }
    if (model.objects.empty()) throw Error("the file has no faces");
    pass_on_warnings(file.warnings, path, context.options.warn);
    return model;
}

}  // namespace tessera
