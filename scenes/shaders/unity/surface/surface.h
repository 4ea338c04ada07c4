// Surface shaders: from `#pragma surface` to ordinary passes.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <tessera/scenes/hlsl.h>

namespace tessera::unity {

struct SurfaceProgram {
    std::vector<std::string> pragma{};  ///< The words after `#pragma surface`.
    Place place{};                      ///< Of that line.
    /// Reads some code, and then the user's CGINCLUDEs and CGPROGRAM, with the material's keywords.
    std::function<ParsedHlsl(const std::string& before)> parse{};
    WarningHandler warn{};
};

struct SurfacePass {
    std::string name, light_mode;
    std::string state;  ///< In ShaderLab, to be applied over the SubShader's.
    /// The pass's CGPROGRAM is the user's code between these two. Pragmas that name a stage come after it.
    std::string before, after;
};

/// ForwardBase, ForwardAdd, Deferred and ShadowCaster, as far as the options and the lighting model call for them.
std::vector<SurfacePass> surface_passes(const SurfaceProgram& program);

}  // namespace tessera::unity
