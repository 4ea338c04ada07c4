// The built-in shaders that effects build on. Each call makes one anew. A Registry has these and the rest by name.
#pragma once

#include <tessera/pipeline/material.h>

namespace tessera {

TESSERA_API std::shared_ptr<const Shader> unlit_shader();
TESSERA_API std::shared_ptr<const Shader> blinn_phong_shader();
TESSERA_API std::shared_ptr<const Shader> pbr_shader();
/// For blits: seven taps, `offsets` apart.
TESSERA_API std::shared_ptr<const Shader> separable_blur_shader();

/// For any shader that places its vertices with ObjectInputs.
TESSERA_API ShaderPass motion_vectors_pass();
/// The same state and tag, for a program that places them in its own way.
TESSERA_API ShaderPass motion_vectors_pass(std::shared_ptr<const Program> program);

}  // namespace tessera
