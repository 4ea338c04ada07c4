// GLSL's operators and built-in functions on constants. A double holds any of GLSL's 32-bit numbers exactly.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include <glslang/Include/intermediate.h>

namespace tessera::glsl {

/// A scalar, a vector, or a matrix column by column.
struct Constant {
    glslang::TBasicType type = glslang::EbtFloat;
    std::vector<double> numbers{};
    size_t rows = 1;

    size_t columns() const { return numbers.size() / rows; }
    /// A scalar stands for all components.
    double operator[](size_t i) const { return numbers[numbers.size() == 1 ? 0 : i]; }
};

/// The nearest that a type holds. Reals become integers as on a GPU: cut towards zero and clamped, with 0 for NaN.
double converted(double number, glslang::TBasicType from, glslang::TBasicType to);

/// The result's numbers, or nothing for an operation that is left to run time.
std::optional<std::vector<double>> evaluate(glslang::TOperator op, std::span<const Constant> operands);

}  // namespace tessera::glsl
