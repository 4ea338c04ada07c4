#pragma once

#include "scenes/shaders/glsl/unit.h"

namespace tessera::glsl {

/// Rewrites what old GLSL leaves to OpenGL's fixed functions as ordinary code: the built-in varyings and the clamping
/// of their colours, ftransform, gl_DepthRange, noise and the alpha of shadow lookups. It takes the units of all
/// stages.
void replace_fixed_function(std::span<Unit> units, SourceTexts& texts);

}  // namespace tessera::glsl
