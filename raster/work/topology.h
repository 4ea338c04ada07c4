// Which of a draw's vertices make up each primitive. The order is Vulkan's, so a flat varying comes from corner 0,
// or for a shader that asks for it OpenGL's, and from corner 2.
#pragma once

#include <array>
#include <numeric>

#include <tessera/raster/resources.h>

namespace tessera {

inline bool is_patches(Topology topology) { return topology >= Topology::patches; }

/// What a tessellation or geometry stage gets of each primitive: its corners, and any adjacent vertices.
inline int vertices_per_primitive(Topology topology) {
    if (topology <= Topology::points)
        return topology <= Topology::triangle_fan ? 3 : topology == Topology::points ? 1 : 2;
    return is_patches(topology) ? patch_size_of(topology) : topology < Topology::lines_adjacency ? 6 : 4;
}

/// 3 for triangles, 2 for lines and 1 for points. Patches count as the nearest of those.
inline int corner_count(Topology topology) {
    const int vertices = vertices_per_primitive(topology);
    return is_patches(topology) || vertices <= 3 ? std::min(vertices, 3) : vertices / 2;
}

/// Elements that do not complete a primitive are left over.
inline uint32_t primitive_count(Topology topology, uint32_t elements) {
    const auto vertices = static_cast<uint32_t>(vertices_per_primitive(topology));
    if (elements < vertices) return 0;
    switch (topology) {
        case Topology::triangles: return elements / 3;
        case Topology::triangle_strip:
        case Topology::triangle_fan:
        case Topology::line_strip:
        case Topology::line_strip_adjacency: return elements - vertices + 1;
        case Topology::line_loop: return elements;
        case Topology::triangle_strip_adjacency: return (elements - 4) / 2;
        default: return elements / vertices;
    }
}

/// Primitive `i` of a strip with adjacency: each corner, and after it the vertex across the edge to the next corner.
inline std::array<uint32_t, 6> strip_with_adjacency(uint32_t i, uint32_t elements, bool as_in_opengl) {
    const uint32_t a = 2 * i, b = a + 2, c = a + 4;
    const uint32_t behind = i == 0 ? 1 : a - 2, beside = a + 3, ahead = c + 3 < elements ? c + 2 : c + 1;
    if (i % 2 == 0) return {a, behind, b, ahead, c, beside};
    return as_in_opengl ? std::array{b, behind, a, beside, c, ahead} : std::array{a, beside, c, ahead, b, behind};
}

/// The elements at the corners of primitive `i`. Lines and points repeat their last. It takes no patches.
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
        case Topology::triangles_adjacency: return {6 * i, 6 * i + 2, 6 * i + 4};
        case Topology::triangle_strip_adjacency: {
            const std::array<uint32_t, 6> all = strip_with_adjacency(i, elements, as_in_opengl);
            return {all[0], all[2], all[4]};
        }
        case Topology::lines_adjacency: return {4 * i + 1, 4 * i + 2, 4 * i + 2};
        case Topology::line_strip_adjacency: return {i + 1, i + 2, i + 2};
        default: return {i, i, i};
    }
}

/// Writes the elements of all the vertices of primitive `i`, of which `all` has room for `vertices_per_primitive`.
inline void all_elements(Topology topology, uint32_t i, uint32_t elements, bool as_in_opengl, std::span<uint32_t> all) {
    if (topology <= Topology::points) {
        std::copy_n(corner_elements(topology, i, elements, as_in_opengl).begin(), all.size(), all.begin());
    } else if (topology == Topology::triangle_strip_adjacency) {
        std::ranges::copy(strip_with_adjacency(i, elements, as_in_opengl), all.begin());
    } else {
        std::iota(all.begin(), all.end(), topology == Topology::line_strip_adjacency ? i : i * all.size());
    }
}

/// The elements between two restarts.
struct Strip {
    uint32_t first, count;
    uint32_t primitives_before;
};

/// Those of the strips among some indices that have any primitive. A last one without elements has the total.
inline std::vector<Strip> strips_of(std::span<const uint32_t> indices, Topology topology) {
    std::vector<Strip> strips;
    uint32_t primitives = 0;
    for (size_t first = 0; first < indices.size();) {
        const std::span rest = indices.subspan(first);
        const auto count = static_cast<uint32_t>(std::ranges::find(rest, restart_index) - rest.begin());
        if (primitive_count(topology, count) > 0) strips.push_back({static_cast<uint32_t>(first), count, primitives});
        primitives += primitive_count(topology, count);
        first += count + 1;
    }
    strips.push_back({0, 0, primitives});
    return strips;
}

}  // namespace tessera
