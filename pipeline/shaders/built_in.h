// The shaders that the pipeline comes with. Each call builds one anew.
#pragma once

#include <tessera/pipeline/material.h>

namespace tessera {

std::shared_ptr<const Shader> unlit_shader();
std::shared_ptr<const Shader> blinn_phong_shader();
std::shared_ptr<const Shader> pbr_shader();

std::shared_ptr<const Shader> passthrough_shader();
std::shared_ptr<const Shader> passthrough_cube_shader();

std::shared_ptr<const Shader> copy_shader();
std::shared_ptr<const Shader> separable_blur_shader();
std::shared_ptr<const Shader> straight_alpha_shader();

}  // namespace tessera
