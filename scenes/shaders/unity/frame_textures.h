// The camera's textures that Unity encodes in its own way, and the hidden passes that draw objects into them.
#pragma once

#include <tessera/pipeline/material.h>

namespace tessera::unity {

/// Each makes its texture from the frame's own, when something reads it.
std::vector<Shader::Provider> frame_texture_providers();
bool is_provided_texture(std::string_view name);

/// ShaderLab with the passes "Opaque" and "TransparentCutout", which draw the depth-normals texture for shaders of that
/// RenderType, and "Motion", for shaders that have no MotionVectors pass.
std::string_view hidden_object_passes();

}  // namespace tessera::unity
