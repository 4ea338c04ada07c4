#pragma once

#include "scenes/shaders/glsl/unit.h"

namespace tessera::glsl {

/// Has glslang parse and link the units of one stage. Any thread may call it, and they take turns.
SpirvModule compile_stage(std::span<const Unit> units, Conventions conventions);

}  // namespace tessera::glsl
