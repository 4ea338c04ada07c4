#include "shader_test/meshes.h"

#include <numeric>

#include <fmt/format.h>

#include <tessera/core/error.h>

namespace tessera::shader_test {
namespace {

VertexStream corners_of(const Vec4f& rect) {
    const float right = rect.x + rect.z, top = rect.y + rect.w;
    return {2, {rect.x, rect.y, right, rect.y, rect.x, top, right, top}};
}

/// The triangles of quads and polygons. Each ends with the vertex that flat varyings come from.
std::vector<uint32_t> triangles_of(const std::string& primitive, uint32_t count) {
    std::vector<uint32_t> indices;
    if (primitive == "GL_QUADS") {
        for (uint32_t i = 0; i + 3 < count; i += 4)
            indices.insert(indices.end(), {i, i + 1, i + 3, i + 1, i + 2, i + 3});
    } else if (primitive == "GL_QUAD_STRIP") {
        for (uint32_t i = 0; i + 3 < count; i += 2) indices.insert(indices.end(), {i, i + 1, i + 3, i + 2, i, i + 3});
    } else if (primitive == "GL_POLYGON") {
        for (uint32_t i = 1; i + 1 < count; ++i) indices.insert(indices.end(), {i, i + 1, 0});
    } else {
        throw Error(fmt::format("Tessera has no primitive {}", primitive));
    }
    return indices;
}

}  // namespace

MeshData rectangle_mesh(const Program& program, const Vec4f& place, const Vec4f& texture_place) {
    // A mesh's own uvs start at the top.
    const Vec4f from_top{texture_place.x, 1 - texture_place.y, texture_place.z, -texture_place.w};
    MeshData mesh{.positions = corners_of(place), .uvs = corners_of(from_top), .topology = Topology::triangle_strip};
    mesh.attributes["piglit_vertex"] = mesh.positions;
    mesh.attributes["piglit_texcoord"] = corners_of(texture_place);
    // The rectangle is OpenGL's attribute 0, which is otherwise the first input.
    const std::vector<Attribute>& inputs = program.interface.attributes;
    const auto takes_place = [](const Attribute& it) {
        return it.stream.text() == "position" || it.stream.text() == "piglit_vertex";
    };
    if (!inputs.empty() && std::ranges::none_of(inputs, takes_place) && !inputs[0].stream.is_standard())
        mesh.attributes[inputs[0].stream.text()] = mesh.positions;
    return mesh;
}

MeshData array_mesh(const TestFile& test, const std::string& primitive, uint32_t first, uint32_t count,
                    int patch_size) {
    MeshData mesh;
    size_t vertices = size_t{first} + count;
    for (const auto& [column, stream] : test.vertex_data) {
        mesh.attributes[stream_of_column(column)] = stream;
        vertices = stream.size();
    }
    mesh.positions = {2, std::vector<float>(2 * vertices)};

    const std::map<std::string_view, Topology> topologies = {
        {"GL_POINTS", Topology::points},
        {"GL_LINES", Topology::lines},
        {"GL_LINE_STRIP", Topology::line_strip},
        {"GL_LINE_LOOP", Topology::line_loop},
        {"GL_TRIANGLES", Topology::triangles},
        {"GL_TRIANGLE_STRIP", Topology::triangle_strip},
        {"GL_TRIANGLE_FAN", Topology::triangle_fan},
        {"GL_LINES_ADJACENCY", Topology::lines_adjacency},
        {"GL_LINE_STRIP_ADJACENCY", Topology::line_strip_adjacency},
        {"GL_TRIANGLES_ADJACENCY", Topology::triangles_adjacency},
        {"GL_TRIANGLE_STRIP_ADJACENCY", Topology::triangle_strip_adjacency},
        {"GL_PATCHES", patches_of(patch_size)}};
    if (const auto topology = topologies.find(primitive); topology != topologies.end()) {
        mesh.topology = topology->second;
        mesh.indices.resize(count);
        std::iota(mesh.indices.begin(), mesh.indices.end(), 0);
    } else {
        mesh.indices = triangles_of(primitive, count);
    }
    for (uint32_t& index : mesh.indices) index += first;
    return mesh;
}

void add_current_attributes(MeshData& mesh, const Program& program, const Vec4f& color) {
    const size_t vertices = mesh.positions.size();
    mesh.colors = std::vector(vertices, color);
    mesh.normals = std::vector(vertices, Vec3f{0, 0, 1});
    mesh.second_uvs = std::vector(vertices, Vec2f{0, 1});
    if (mesh.uvs.empty()) mesh.uvs = mesh.second_uvs;
    for (const Attribute& input : program.interface.attributes) {
        if (!input.stream.is_standard())
            mesh.attributes.try_emplace(input.stream.text(), std::vector(vertices, Vec4f{0, 0, 0, 1}));
    }
}

}  // namespace tessera::shader_test
