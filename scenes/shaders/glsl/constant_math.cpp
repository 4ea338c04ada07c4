#include "scenes/shaders/glsl/constant_math.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>

#include <tessera/core/host_math.h>

namespace tessera::glsl {
namespace {

using enum glslang::TOperator;
using enum glslang::TBasicType;
using Numbers = std::vector<double>;

constexpr double degrees_per_radian = 180 / std::numbers::pi;

bool is_integer(glslang::TBasicType type) { return type == EbtInt || type == EbtUint; }

double wrapped(uint64_t bits, glslang::TBasicType type) {
    return type == EbtInt ? static_cast<double>(static_cast<int32_t>(bits)) : static_cast<uint32_t>(bits);
}

double exponential(double x) { return host::exp2(x * std::numbers::log2e); }
double logarithm(double x) { return host::log2(x) * std::numbers::ln2; }
double angle(double y, double x) { return host::atan2_degrees(y, x) / degrees_per_radian; }
/// For odd functions whose slope at 0 is 1, and whose formulas cancel there.
double unless_tiny(double x, double value) { return std::abs(x) < 1e-4 ? x : value; }

std::optional<double> on_integers(glslang::TOperator op, int64_t a, int64_t b, glslang::TBasicType type) {
    switch (op) {
        case EOpNegative: return wrapped(-a, type);
        case EOpAbs: return wrapped(std::abs(a), type);
        case EOpAdd: return wrapped(a + b, type);
        case EOpSub: return wrapped(a - b, type);
        case EOpMul:
        case EOpVectorTimesScalar: return wrapped(static_cast<uint64_t>(a) * static_cast<uint64_t>(b), type);
        case EOpDiv: return wrapped(b == 0 ? -1 : a / b, type);
        case EOpMod: return wrapped(b == 0 ? -1 : a % b, type);
        case EOpLeftShift: return wrapped(a << (b & 31), type);
        case EOpRightShift: return wrapped(a >> (b & 31), type);
        case EOpBitwiseNot: return wrapped(~a, type);
        case EOpAnd: return wrapped(a & b, type);
        case EOpInclusiveOr: return wrapped(a | b, type);
        case EOpExclusiveOr: return wrapped(a ^ b, type);
        case EOpBitCount: return std::popcount(static_cast<uint32_t>(a));
        case EOpFindLSB: return a == 0 ? -1 : std::countr_zero(static_cast<uint32_t>(a));
        case EOpFindMSB: return 31 - std::countl_zero(static_cast<uint32_t>(a < 0 ? ~a : a));
        case EOpBitFieldReverse: {
            uint64_t reversed = 0;
            for (int bit = 0; bit < 32; ++bit) reversed = reversed << 1 | ((a >> bit) & 1);
            return wrapped(reversed, type);
        }
        case EOpIntBitsToFloat:
        case EOpUintBitsToFloat: return std::bit_cast<float>(static_cast<uint32_t>(a));
        default: return {};
    }
}

/// bitfieldExtract and bitfieldInsert, whose last two operands say where the field is.
double on_bit_field(std::span<const Constant> operands, size_t i) {
    const auto value = [&](size_t operand) { return static_cast<int64_t>(operands[operand][i]); };
    const int64_t offset = value(operands.size() - 2) & 31,
                  bits = std::clamp<int64_t>(value(operands.size() - 1), 0, 32 - offset);
    const int64_t mask = (int64_t{1} << bits) - 1, field = (value(0) >> offset) & mask;
    const glslang::TBasicType type = operands[0].type;
    if (operands.size() == 4) return wrapped((value(0) & ~(mask << offset)) | (value(1) & mask) << offset, type);
    return wrapped(type == EbtInt && field > mask / 2 ? field | ~mask : field, type);
}

std::optional<double> transcendental(glslang::TOperator op, double x) {
    switch (op) {
        case EOpSin: return host::sin_degrees(x * degrees_per_radian);
        case EOpCos: return host::cos_degrees(x * degrees_per_radian);
        case EOpTan: return host::tan_degrees(x * degrees_per_radian);
        case EOpAsin: return angle(x, std::sqrt(1 - x * x));
        case EOpAcos: return angle(std::sqrt(1 - x * x), x);
        case EOpExp: return exponential(x);
        case EOpLog: return logarithm(x);
        case EOpExp2: return host::exp2(x);
        case EOpLog2: return host::log2(x);
        case EOpSinh: return unless_tiny(x, (exponential(x) - exponential(-x)) / 2);
        case EOpCosh: return (exponential(x) + exponential(-x)) / 2;
        case EOpTanh: return unless_tiny(x, 1 - 2 / (exponential(2 * x) + 1));
        case EOpAsinh: return unless_tiny(x, std::copysign(logarithm(std::abs(x) + std::sqrt(x * x + 1)), x));
        case EOpAcosh: return logarithm(x + std::sqrt(x * x - 1));
        case EOpAtanh: return unless_tiny(x, logarithm((1 + x) / (1 - x)) / 2);
        default: return {};
    }
}

/// One component of an operation that treats all alike.
std::optional<double> component(glslang::TOperator op, std::span<const Constant> operands, size_t i) {
    const double a = operands[0][i], b = operands.size() > 1 ? operands[1][i] : 1, c = operands.back()[i];
    if (is_integer(operands[0].type) && is_integer(operands.back().type)) {
        if (const auto result = on_integers(op, static_cast<int64_t>(a), static_cast<int64_t>(b), operands[0].type))
            return result;
    }
    const auto rounded = [&](double x) { return converted(x, EbtDouble, operands[0].type); };
    switch (op) {
        case EOpNegative: return -a;
        case EOpAdd: return a + b;
        case EOpSub: return a - b;
        case EOpMul:
        case EOpVectorTimesScalar:
        case EOpMatrixTimesScalar: return a * b;
        case EOpDiv: return a / b;
        case EOpMod: return a - rounded(b * std::floor(rounded(a / b)));
        case EOpFma: return rounded(a * b) + c;
        case EOpLdexp: return std::ldexp(a, static_cast<int>(b));
        case EOpBitfieldExtract:
        case EOpBitfieldInsert: return on_bit_field(operands, i);

        case EOpLessThan: return a < b;
        case EOpGreaterThan: return a > b;
        case EOpLessThanEqual: return a <= b;
        case EOpGreaterThanEqual: return a >= b;
        case EOpVectorEqual: return a == b;
        case EOpVectorNotEqual:
        case EOpLogicalXor: return a != b;
        case EOpLogicalAnd: return a != 0 && b != 0;
        case EOpLogicalOr: return a != 0 || b != 0;
        case EOpLogicalNot:
        case EOpVectorLogicalNot: return a == 0;
        case EOpIsNan: return std::isnan(a);
        case EOpIsInf: return std::isinf(a);

        case EOpAbs: return std::abs(a);
        case EOpSign: return (a > 0) - (a < 0);
        case EOpFloor: return std::floor(a);
        case EOpCeil: return std::ceil(a);
        case EOpTrunc: return std::trunc(a);
        case EOpRound:
        case EOpRoundEven: return std::nearbyint(a);
        case EOpFract: return a - std::floor(a);
        case EOpMin: return b < a || std::isnan(a) ? b : a;
        case EOpMax: return b > a || std::isnan(a) ? b : a;
        case EOpClamp: return std::min(c, std::max(b, a));
        case EOpMix: return operands[2].type == EbtBool ? (c != 0 ? b : a) : a * (1 - c) + b * c;
        case EOpStep: return b >= a;
        case EOpSmoothStep: {
            const double t = std::min(1.0, std::max(0.0, (c - a) / (b - a)));
            return t * t * (3 - 2 * t);
        }
        case EOpFloatBitsToInt: return std::bit_cast<int32_t>(static_cast<float>(a));
        case EOpFloatBitsToUint: return std::bit_cast<uint32_t>(static_cast<float>(a));

        case EOpRadians: return a / degrees_per_radian;
        case EOpDegrees: return a * degrees_per_radian;
        case EOpSqrt: return std::sqrt(a);
        case EOpInverseSqrt: return 1 / std::sqrt(a);
        case EOpAtan: return angle(a, b);
        // GLSL leaves a negative base open. GPUs' compilers fold it as C does.
        case EOpPow:
            return a < 0 && b == std::floor(b) ? host::pow(-a, b) * (std::fmod(b, 2) == 0 ? 1 : -1) : host::pow(a, b);

        case EOpDPdx:
        case EOpDPdy:
        case EOpFwidth:
        case EOpDPdxFine:
        case EOpDPdyFine:
        case EOpFwidthFine:
        case EOpDPdxCoarse:
        case EOpDPdyCoarse:
        case EOpFwidthCoarse: return 0;
        default: return transcendental(op, a);
    }
}

template <class Function>
Numbers tabulated(size_t count, Function number) {
    Numbers numbers(count);
    for (size_t i = 0; i < count; ++i) numbers[i] = number(i);
    return numbers;
}

double dot_product(const Numbers& a, const Numbers& b) {
    double sum = 0;
    for (size_t i = 0; i < a.size(); ++i) sum += a[i] * b[i];
    return sum;
}

/// `left` has so many rows, and `right` as many as `left` has columns.
Numbers matrix_product(const Numbers& left, size_t rows, const Numbers& right) {
    const size_t inner = left.size() / rows;
    return tabulated(right.size() / inner * rows, [&](size_t i) {
        double sum = 0;
        for (size_t k = 0; k < inner; ++k) sum += left[k * rows + i % rows] * right[i / rows * inner + k];
        return sum;
    });
}

double cofactor(const Constant& matrix, size_t column, size_t row);

double determinant_of(const Constant& matrix) {
    double sum = matrix.rows == 0 ? 1 : 0;
    for (size_t row = 0; row < matrix.rows; ++row) sum += matrix.numbers[row] * cofactor(matrix, 0, row);
    return sum;
}

double cofactor(const Constant& matrix, size_t column, size_t row) {
    Constant rest{matrix.type, {}, matrix.rows - 1};
    for (size_t i = 0; i < matrix.numbers.size(); ++i) {
        if (i / matrix.rows != column && i % matrix.rows != row) rest.numbers.push_back(matrix.numbers[i]);
    }
    return ((column + row) % 2 == 0 ? 1 : -1) * determinant_of(rest);
}

/// Reals in 0..1, or in -1..1 if `is_signed`, as equal fields of one word.
Numbers packed(const Numbers& reals, bool is_signed) {
    const size_t bits = 32 / reals.size();
    const int64_t mask = (int64_t{1} << bits) - 1, one = is_signed ? mask / 2 : mask;
    int64_t word = 0;
    for (size_t i = 0; i < reals.size(); ++i) {
        const double limited = std::min(1.0, std::max(is_signed ? -1.0 : 0.0, reals[i]));
        word |= (static_cast<int64_t>(std::nearbyint(static_cast<float>(limited) * static_cast<float>(one))) & mask)
                << (i * bits);
    }
    return {static_cast<double>(word)};
}

Numbers unpacked(double word, size_t count, bool is_signed) {
    const size_t bits = 32 / count;
    const int64_t mask = (int64_t{1} << bits) - 1, one = is_signed ? mask / 2 : mask;
    return tabulated(count, [&](size_t i) {
        const int64_t field = (static_cast<int64_t>(word) >> (i * bits)) & mask;
        return std::max(-1.0, static_cast<double>(field > one ? field | ~mask : field) / static_cast<double>(one));
    });
}

/// The operations that mix components.
std::optional<Numbers> on_wholes(glslang::TOperator op, std::span<const Constant> operands) {
    const Constant& first = operands[0];
    const Numbers &a = first.numbers, &b = operands[operands.size() > 1 ? 1 : 0].numbers, &c = operands.back().numbers;
    const auto each = [&](auto number) { return tabulated(a.size(), number); };
    switch (op) {
        case EOpAny: return Numbers{std::ranges::max(a)};
        case EOpAll: return Numbers{std::ranges::min(a)};
        case EOpPackUnorm2x16:
        case EOpPackUnorm4x8: return packed(a, false);
        case EOpPackSnorm2x16:
        case EOpPackSnorm4x8: return packed(a, true);
        case EOpUnpackUnorm2x16: return unpacked(a[0], 2, false);
        case EOpUnpackUnorm4x8: return unpacked(a[0], 4, false);
        case EOpUnpackSnorm2x16: return unpacked(a[0], 2, true);
        case EOpUnpackSnorm4x8: return unpacked(a[0], 4, true);
        case EOpDot: return Numbers{dot_product(a, b)};
        case EOpLength: return Numbers{std::sqrt(dot_product(a, a))};
        case EOpDistance: {
            const Numbers difference = each([&](size_t i) { return a[i] - b[i]; });
            return Numbers{std::sqrt(dot_product(difference, difference))};
        }
        case EOpNormalize: return each([&](size_t i) { return a[i] / std::sqrt(dot_product(a, a)); });
        case EOpCross:
            return each([&](size_t i) { return a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]; });
        case EOpFaceForward: return each([&](size_t i) { return dot_product(b, c) < 0 ? a[i] : -a[i]; });
        case EOpReflect: return each([&](size_t i) { return a[i] - 2 * dot_product(a, b) * b[i]; });
        case EOpRefract: {
            const double cosine = dot_product(a, b), eta = c[0], k = 1 - eta * eta * (1 - cosine * cosine);
            return each([&](size_t i) { return k < 0 ? 0 : eta * a[i] - (eta * cosine + std::sqrt(k)) * b[i]; });
        }
        case EOpMatrixTimesMatrix:
        case EOpMatrixTimesVector:
        case EOpOuterProduct: return matrix_product(a, first.rows, b);
        case EOpVectorTimesMatrix: return matrix_product(a, 1, b);
        case EOpTranspose:
            return each([&](size_t i) { return a[i % first.columns() * first.rows + i / first.columns()]; });
        case EOpDeterminant: return Numbers{determinant_of(first)};
        case EOpMatrixInverse:
            return each(
                [&](size_t i) { return cofactor(first, i % first.rows, i / first.rows) / determinant_of(first); });
        default: return {};
    }
}

}  // namespace

double converted(double number, glslang::TBasicType from, glslang::TBasicType to) {
    if (to == EbtBool) return number != 0;
    if (!is_integer(to)) return to == EbtDouble ? number : static_cast<float>(number);
    if (is_integer(from)) return wrapped(static_cast<int64_t>(number), to);
    if (std::isnan(number)) return 0;
    return to == EbtInt ? std::clamp<double>(std::trunc(number), INT32_MIN, INT32_MAX)
                        : std::clamp<double>(std::trunc(number), 0, UINT32_MAX);
}

std::optional<Numbers> evaluate(glslang::TOperator op, std::span<const Constant> operands) {
    std::optional<Numbers> result = on_wholes(op, operands);
    if (!result) {
        size_t count = 0;
        for (const Constant& operand : operands) count = std::max(count, operand.numbers.size());
        result.emplace();
        for (size_t i = 0; i < count; ++i) {
            const auto fits = [&](const Constant& it) { return it.numbers.size() == 1 || it.numbers.size() == count; };
            const std::optional<double> number =
                std::ranges::all_of(operands, fits) ? component(op, operands, i) : std::nullopt;
            if (!number) return {};
            result->push_back(*number);
        }
    }
    // Processors disagree on the sign of the NaNs that they make.
    if (op != EOpIntBitsToFloat && op != EOpUintBitsToFloat)
        std::ranges::replace_if(
            *result, [](double x) { return std::isnan(x); }, std::numeric_limits<double>::quiet_NaN());
    return result;
}

}  // namespace tessera::glsl
