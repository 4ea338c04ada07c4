#pragma once

#include <tessera/scenes/unity_shader.h>

#include "scenes/shaders/unity/shaderlab.h"

namespace tessera::unity {

struct BuiltShader {
    std::shared_ptr<const Shader> shader;
    std::vector<LabProperty> properties;
};

/// What `compile_unity_shader` does with a .shader file. A material may disable passes by their LightMode.
BuiltShader build_shader(const UnityShader& source, const std::vector<std::string>& disabled_passes = {});

}  // namespace tessera::unity
