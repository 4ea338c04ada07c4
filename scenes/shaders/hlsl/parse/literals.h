#pragma once

#include "scenes/shaders/hlsl/check/types.h"

namespace tessera::hlsl {

struct Literal {
    Scalar scalar;
    uint32_t bits;
    bool is_flexible;  ///< Without a suffix, a number takes the precision of what it is combined with.
};

/// How much of a preprocessor's number is a literal. The rest may be a swizzle, as in `1.xxx`.
size_t literal_length(std::string_view text);

/// For a number, `true` or `false`.
Literal literal_of(const Token& token);

}  // namespace tessera::hlsl
