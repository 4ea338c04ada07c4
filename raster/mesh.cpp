#include <limits>
#include <utility>

#include <fmt/core.h>

#include <tessera/core/error.h>
#include <tessera/raster/resources.h>

#include "core/parallel/float_environment.h"

namespace tessera {
namespace {

void check_stream(std::string_view name, const VertexStream& stream, size_t vertex_count) {
    const bool is_standard = StreamName(std::string(name)).is_standard();
    const int fewest = is_standard ? 2 : 1;
    if (stream.components < fewest || stream.components > 4 || stream.values.size() % stream.components != 0)
        throw Error(fmt::format(R"(the attribute "{}" must have {} to 4 numbers for each vertex)", name, fewest));
    if (is_standard && stream.type != NumberType::real)
        throw Error(fmt::format(R"(the attribute "{}" cannot hold integers)", name));
    if (stream.size() != vertex_count) {
        throw Error(fmt::format(R"(the attribute "{}" has {} vertices, but there are {} positions)", name,
                                stream.size(), vertex_count));
    }
}

}  // namespace

StreamName::StreamName(std::string name) : text_(std::move(name)) {
    const auto* found = std::ranges::find(standard_streams, text_, &StandardStream::name);
    if (found != std::end(standard_streams)) standard_ = found;
}

const VertexStream* StreamName::find_in(const MeshData& mesh) const {
    const auto unless_empty = [](const VertexStream& stream) { return stream.empty() ? nullptr : &stream; };
    if (is_standard()) return unless_empty(mesh.*standard_->member);
    const auto found = mesh.attributes.find(text_);
    return found != mesh.attributes.end() ? unless_empty(found->second) : nullptr;
}

Mesh::Mesh(MeshData data) : data_(std::move(data)) {
    const DefaultFloatEnvironment environment;
    const size_t vertices = data_.positions.size();
    // The place of any number in a stream must fit an Int.
    if (vertices >= size_t{1} << 29 || data_.indices.size() >= size_t{1} << 31)
        throw Error("a mesh must have fewer than 2^29 vertices and 2^31 indices");
    for (const auto& attribute : data_.attributes) {
        if (StreamName(attribute.first).is_standard())
            throw Error(fmt::format(R"("{}" is a standard attribute, and cannot be a further one)", attribute.first));
    }
    data_.for_each_stream(
        [&](std::string_view name, const VertexStream& stream) { check_stream(name, stream, vertices); });
    for (size_t i = 0; i < data_.indices.size(); ++i) {
        if (data_.indices[i] == restart_index) {
            has_restarts_ = true;
        } else if (data_.indices[i] >= vertices) {
            throw Error(fmt::format("index {} is {}, but there are only {} vertices", i, data_.indices[i], vertices));
        }
    }
    for (const auto [first, count] : data_.submeshes) {
        if (uint64_t{first} + count <= element_count()) continue;
        throw Error(fmt::format("a submesh takes {} from {} on, but there are only {} {}", count, first,
                                element_count(), data_.indices.empty() ? "vertices" : "indices"));
    }
    for (size_t i = 0; i < vertices; ++i) {
        const Vec4f position = data_.positions[i];
        bounds_.add(position.xyz() / position.w);
    }
}

}  // namespace tessera
