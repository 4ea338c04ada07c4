// OpenGL's fixed-function state for a draw.
#pragma once

#include "golden/port/resources.h"

namespace tessera::port {

void enable(GLenum capability, bool on);
void apply_state(const RenderState& state);

/// How many steps of a fixed-point depth format a constant bias of 1 is. In Direct3D it is one. OpenGL leaves it open,
/// and NVIDIA's driver takes two, so it is measured. That changes what is bound.
float steps_of_depth_bias(Resources& resources);

/// How vertices become primitives, and what OpenGL must be told of the program that other APIs see for themselves.
struct Assembly {
    GLenum mode = GL_TRIANGLES;
    int patch_size = 0;
    uint32_t clip_distances = 0;  ///< A bit for each that counts.
    bool restarts = false, flat_from_last_vertex = false, has_point_sizes = false;
    std::array<float, 6> levels{};  ///< Outer and inner, where there is no control stage.

    bool operator==(const Assembly&) const = default;
};

/// `values` are the draw's constants. Throws for a topology that OpenGL cannot hand to such a program.
Assembly assembly_of(const Program& program, std::span<const std::byte> values, Topology topology, const Mesh* mesh);
void apply_assembly(const Assembly& assembly);

}  // namespace tessera::port
