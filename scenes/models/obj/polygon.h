#pragma once

#include <array>
#include <span>
#include <vector>

#include <tessera/core/vector.h>

namespace tessera {

/// Perpendicular to a polygon, even a concave or bent one, and as long as twice its area (Newell's method).
Vector<double, 3> polygon_normal(std::span<const Vec3f> corners);

/// Cuts a polygon, which may be concave, into triangles of the same winding. They index its corners.
std::vector<std::array<size_t, 3>> triangulate(std::span<const Vec3f> corners);

}  // namespace tessera
