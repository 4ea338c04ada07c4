// Which of a draw's vertices make up each primitive. The order is Vulkan's, so a flat varying comes from corner 0,
// or for a shader that asks for it OpenGL's, and from corner 2.
#pragma once

#include <array>

#include <tessera/raster/resources.h>

namespace tessera {

/// 3 for triangles, 2 for lines and 1 for points.
inline int corner_count(Topology topology) {
    return topology <= Topology::triangle_fan ? 3 : topology == Topology::points ? 1 : 2;
}

/// Elements that do not complete a primitive are left over.
inline uint32_t primitive_count(Topology topology, uint32_t elements) {
    if (elements < static_cast<uint32_t>(corner_count(topology))) return 0;
    switch (topology) {
        case Topology::triangles: return elements / 3;
        case Topology::triangle_strip:
        case Topology::triangle_fan: return elements - 2;
        case Topology::lines: return elements / 2;
        case Topology::line_strip: return elements - 1;
        case Topology::line_loop:
        default: break;
    }
    return elements;
}

/// The elements at the corners of primitive `i`. Lines and points repeat their last.
inline std::array<uint32_t, 3> corner_elements(Topology topology, uint32_t i, uint32_t elements,
                                               bool as_in_opengl = false) {
    if (as_in_opengl && topology == Topology::triangle_strip) return {i + i % 2, i + 1 - i % 2, i + 2};
    if (as_in_opengl && topology == Topology::triangle_fan) return {0, i + 1, i + 2};
    switch (topology) {
        case Topology::triangles: return {3 * i, 3 * i + 1, 3 * i + 2};
        case Topology::triangle_strip: return {i, i + 1 + i % 2, i + 2 - i % 2};
        case Topology::triangle_fan: return {i + 1, i + 2, 0};
        case Topology::lines: return {2 * i, 2 * i + 1, 2 * i + 1};
        case Topology::line_strip:
        case Topology::line_loop: return {i, (i + 1) % elements, (i + 1) % elements};
        default: break;
    }
    return {i, i, i};
}

}  // namespace tessera
