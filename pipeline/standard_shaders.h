// The shaders that the pipeline comes with. Each call builds one anew.
#pragma once

#include <tessera/pipeline/material.h>

namespace tessera {

TESSERA_API std::shared_ptr<const Shader> unlit_shader();
TESSERA_API std::shared_ptr<const Shader> blinn_phong_shader();
TESSERA_API std::shared_ptr<const Shader> pbr_shader();

/// For any shader that places its vertices with ObjectInputs.
TESSERA_API ShaderPass motion_vectors_pass();

TESSERA_API std::shared_ptr<const Shader> deferred_light_shader();
TESSERA_API std::shared_ptr<const Shader> toon_light_shader();

TESSERA_API std::shared_ptr<const Shader> passthrough_shader();
TESSERA_API std::shared_ptr<const Shader> passthrough_cube_shader();

TESSERA_API std::shared_ptr<const Shader> copy_shader();
TESSERA_API std::shared_ptr<const Shader> separable_blur_shader();
TESSERA_API std::shared_ptr<const Shader> straight_alpha_shader();
TESSERA_API std::shared_ptr<const Shader> show_depth_shader();
TESSERA_API std::shared_ptr<const Shader> show_normals_shader();

TESSERA_API std::shared_ptr<const Shader> gradient_sky_shader();
TESSERA_API std::shared_ptr<const Shader> cube_sky_shader();
TESSERA_API std::shared_ptr<const Shader> panorama_sky_shader();
TESSERA_API std::shared_ptr<const Shader> procedural_sky_shader();

}  // namespace tessera
