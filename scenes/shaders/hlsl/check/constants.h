// Constant folding. It rounds as a shader does, and takes nothing from the host's maths library.
#pragma once

#include "scenes/shaders/hlsl/check/tree.h"

namespace tessera::hlsl {

/// The bits of its components, or nothing if it is left to run time.
std::optional<Words> evaluate(const Expression& expression);

}  // namespace tessera::hlsl
