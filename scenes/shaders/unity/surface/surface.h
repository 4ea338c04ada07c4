// Surface shaders: from `#pragma surface` to ordinary passes.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <tessera/scenes/hlsl.h>

namespace tessera::unity {

struct SurfaceProgram {
    std::string code{};                 ///< Every CGINCLUDE and then the CGPROGRAM, each after a #line.
    std::vector<std::string> pragma{};  ///< The words after `#pragma surface`.
    Place place{};                      ///< Of that line.
    /// Reads code as it would a CGPROGRAM, with the material's keywords.
    std::function<ParsedHlsl(const std::string& code)> parse{};
    WarningHandler warn{};
};

struct SurfacePass {
    std::string name, light_mode;
    std::string state;  ///< In ShaderLab, to be applied over the SubShader's.
    std::string code;   ///< A CGPROGRAM, which still holds the user's `#pragma surface`.
};

/// ForwardBase, ForwardAdd, Deferred and ShadowCaster, as far as the options and the lighting model call for them.
std::vector<SurfacePass> surface_passes(const SurfaceProgram& program);

}  // namespace tessera::unity
