// Where a scene's vertices are, found without drawing it.
#pragma once

#include <functional>

#include "pipeline/lowering/visibility.h"

namespace tessera {

/// Visits each visible object that has a mesh, as it stands at a moment, unless `is_wanted` leaves its index out. One
/// with instances or bounds of its own is stood in for by its box, as points.
void for_each_placed_mesh(const std::vector<Object>& objects, double time,
                          const std::function<void(const Mesh&, const Mat4f& to_world)>& visit,
                          const std::function<bool(size_t)>& is_wanted = {});

/// Leaves out those that are not finite.
template <class Visit>
void for_each_vertex(const Mesh& mesh, const Mat4f& matrix, Visit visit) {
    const VertexStream& positions = mesh.data().positions;
    for (size_t vertex = 0; vertex < positions.size(); ++vertex) {
        const Vec3f point = transform_point(matrix, positions[vertex].xyz());
        if (std::isfinite(point.x + point.y + point.z)) visit(point);
    }
}

Bounds bounds_at(const std::vector<Object>& objects, double time);

/// Some moments from 0 to the end of the longest of these: about `count` that are spread over it, and their keys' own,
/// or about as many of those that go furthest.
std::vector<double> moments_of(std::span<const Keyframes* const> tracks, size_t count);

}  // namespace tessera
