// The shaders that only the pipeline's own stages draw with.
#pragma once

#include <tessera/pipeline/material.h>

namespace tessera {

/// Draws a light's volume, and writes no colour.
std::shared_ptr<const Shader> light_volume_shader();
/// The deferred path's last pass: without HDR it decodes the light, and with it it is blended.
std::shared_ptr<const Shader> deferred_final_shader();
/// The motion vectors of everything that stands still, from the depth buffer.
std::shared_ptr<const Shader> camera_motion_shader();
/// One face of the environment, as a surface of some roughness reflects it.
std::shared_ptr<const Shader> environment_filter_shader();
/// A kernel that projects the environment on spherical harmonics.
std::shared_ptr<const Shader> environment_harmonics_shader();

}  // namespace tessera
