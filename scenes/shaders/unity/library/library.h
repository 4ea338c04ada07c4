// Tessera's own shader library, under the names of Unity's includes and built-in shaders. It is part of the program.
#pragma once

#include <optional>
#include <string_view>

#include <tessera/core/export.h>

namespace tessera::unity {

/// By its path in this folder, in any letter case.
std::optional<std::string_view> library_file(std::string_view path);

/// By the name in the #include, in any letter case: "UnityCG.cginc", or
/// "Packages/com.unity.render-pipelines.core/ShaderLibrary/Common.hlsl".
TESSERA_API std::optional<std::string_view> library_include(std::string_view name);

/// The ShaderLab text of a shader that people name in Fallback and UsePass: "Diffuse", "Standard",
/// "Universal Render Pipeline/Lit".
std::optional<std::string_view> library_shader(std::string_view name);

}  // namespace tessera::unity
