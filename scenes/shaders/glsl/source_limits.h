#pragma once

#include "scenes/shaders/preprocessor/tokens.h"

namespace tessera::glsl {

using namespace preprocessor;

/// Throws for what glslang would overflow its stack on or take for ever over: expressions and blocks that nest too
/// deeply, and structs that multiply each other's members. Also for characters that are no part of GLSL.
void check_limits(std::span<const Token> tokens);

}  // namespace tessera::glsl
