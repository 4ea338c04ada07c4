// The integer expressions of #if and #line.
#pragma once

#include <optional>

#include "scenes/shaders/preprocessor/tokens.h"

namespace tessera::preprocessor {

/// The value of a decimal, octal or hexadecimal literal, or nothing if the token is none.
std::optional<int64_t> integer_of(const Token& token);

/// Takes tokens whose macros are replaced, so a name that is left counts as 0. Errors name the directive's line.
int64_t evaluate_condition(std::span<const Token> tokens, const Token& directive, Language language);

}  // namespace tessera::preprocessor
