// Constant expressions. glslang's own folding works in doubles, with the host's libm, fused multiply-adds and casts
// whose results differ between processors. So folding.cpp defines all the functions of its Constant.cpp, which the
// linker then leaves out, and one more that stands in for its conversions.
#pragma once

#include <cstddef>
#include <optional>

namespace tessera::glsl {

/// Constant arrays of constant arrays can double with each line. Past the budget, nothing more is folded.
struct FoldingBudget {
    static constexpr size_t max_numbers = 1 << 22;

    size_t numbers = 0;
    std::optional<int> exhausted_in_line{};
};

/// Belongs to whichever thread has its turn with glslang.
extern FoldingBudget folding_budget;

}  // namespace tessera::glsl
