#pragma once

#include "scenes/shaders/glsl/unit.h"

namespace tessera::glsl {

/// Compiles preprocessed units, which come stage by stage.
SpirvSource compile_units(std::vector<Unit> units, const GlslShader& shader, SourceTexts& texts);

}  // namespace tessera::glsl
