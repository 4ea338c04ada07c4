#include <limits>
#include <utility>

#include <fmt/core.h>

#include <tessera/core/error.h>
#include <tessera/raster/resources.h>

#include "core/parallel/float_environment.h"

namespace tessera {
namespace {

void check_stream(const char* name, const VertexStream& stream, size_t vertex_count) {
    if (stream.empty()) return;
    if (stream.components < 2 || stream.components > 4 || stream.values.size() % stream.components != 0) {
        throw Error(fmt::format("the {} must have 2, 3 or 4 numbers each", name));
    }
    if (stream.size() != vertex_count) {
        throw Error(fmt::format("there are {} {} for {} positions", stream.size(), name, vertex_count));
    }
}

}  // namespace

Mesh::Mesh(MeshData data) : data_(std::move(data)) {
    const DefaultFloatEnvironment environment;
    const size_t vertices = data_.positions.size();
    // The place of any number in a stream must fit an Int.
    if (vertices >= size_t{1} << 29 || data_.indices.size() >= size_t{1} << 31)
        throw Error("a mesh must have fewer than 2^29 vertices and 2^31 indices");
    check_stream("positions", data_.positions, vertices);
    check_stream("normals", data_.normals, vertices);
    check_stream("tangents", data_.tangents, vertices);
    check_stream("colors", data_.colors, vertices);
    check_stream("uvs", data_.uvs, vertices);
    check_stream("second uvs", data_.second_uvs, vertices);
    for (size_t i = 0; i < data_.indices.size(); ++i) {
        if (data_.indices[i] >= vertices) {
            throw Error(fmt::format("index {} is {}, but there are only {} vertices", i, data_.indices[i], vertices));
        }
    }
    for (size_t i = 0; i < vertices; ++i) {
        const Vec4f position = data_.positions[i];
        bounds_.add(position.xyz() / position.w);
    }
}

}  // namespace tessera
