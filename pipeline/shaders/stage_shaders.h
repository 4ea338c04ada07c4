// The pipeline's shaders that are not in the public header.
#pragma once

#include <tessera/pipeline/standard_shaders.h>

namespace tessera {

// These have names in the registry.
std::shared_ptr<const Shader> mtl_shader();
std::shared_ptr<const Shader> pbr_layered_shader();
std::shared_ptr<const Shader> pbr_glass_shader();
std::shared_ptr<const Shader> deferred_light_shader();
std::shared_ptr<const Shader> toon_light_shader();
std::shared_ptr<const Shader> passthrough_shader();
std::shared_ptr<const Shader> passthrough_cube_shader();
std::shared_ptr<const Shader> copy_shader();
std::shared_ptr<const Shader> straight_alpha_shader();
std::shared_ptr<const Shader> show_depth_shader();
std::shared_ptr<const Shader> show_normals_shader();
std::shared_ptr<const Shader> gradient_sky_shader();
std::shared_ptr<const Shader> cube_sky_shader();
std::shared_ptr<const Shader> panorama_sky_shader();
std::shared_ptr<const Shader> procedural_sky_shader();

/// Draws a light's volume, and writes no colour.
std::shared_ptr<const Shader> light_volume_shader();
/// The deferred path's last pass: without HDR it decodes the light, and with it it is blended.
std::shared_ptr<const Shader> deferred_final_shader();
/// The motion vectors of everything that stands still, from the depth buffer.
std::shared_ptr<const Shader> camera_motion_shader();
/// For blits: the depth-normals texture of what a depth texture shows.
std::shared_ptr<const Shader> normals_from_depth_shader();

/// In the order in which they prepare a sky. `sources` and `harmonics` are kernels.
struct EnvironmentShaders {
    std::shared_ptr<const Shader> copy, sources, rest, filter, harmonics;
};
const EnvironmentShaders& environment_shaders();

}  // namespace tessera
