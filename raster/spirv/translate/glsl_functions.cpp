// The extended instructions GLSL.std.450, which every shading language's built-in functions are compiled to.
#include <numbers>

#include <fmt/core.h>
#include <spirv/unified1/GLSL.std.450.h>

#include "raster/spirv/translate/matrices.h"
#include "raster/spirv/translate/memory.h"
#include "raster/spirv/translate/stage_inputs.h"

namespace tessera::spirv {
namespace {

constexpr float half_turn = std::numbers::pi_v<float>;

Word exp_of(Word x) { return apply(Function::exp2, x * std::numbers::log2e_v<float>); }
Word log_of(Word x) { return apply(Function::log2, x) * std::numbers::ln2_v<float>; }
Word sign_of(Word x) { return select(0.0f < x, 1.0f, select(x < 0.0f, -1.0f, 0.0f)); }
Word other_leg(Word x) { return sqrt((1.0f - x) * (1.0f + x)); }
Word highest_bit(Word x) { return apply(Function::first_bit_high, x); }

/// c0 + c1 x + c2 x^2 + ...
template <class... Higher>
Word series(Word x, float c0, Higher... higher) {
    if constexpr (sizeof...(higher) == 0) {
        return x.builder->number(c0);
    } else {
        return c0 + x * series(x, higher...);
    }
}

/// The sine of x plus so many quarter turns, step for step as `sin_cos` in core/wide_math.h has it. Spelt out, the sine
/// and the cosine of one angle share nearly all their work, and the processor overlaps it with what lies around it.
Word turned_sine(Word x, uint32_t more_quarters) {
    const Word quarter_turns = round(x * (2 / half_turn));
    const Word reduced = x - quarter_turns * 0x1.92p0f - quarter_turns * 0x1.fb4p-12f - quarter_turns * 0x1.4442d2p-24f;
    const Word r = apply(Op::lesser, 1.0f, apply(Op::greater, -1.0f, reduced)), r2 = r * r;
    const Word sine = r + r * r2 * series(r2, -1.0f / 6, 1.0f / 120, -1.0f / 5040, 1.0f / 362880);
    const Word cosine = series(r2, 1, -1.0f / 2, 1.0f / 24, -1.0f / 720, 1.0f / 40320, -1.0f / 3628800);
    // From 2^31 on the conversion gives a multiple of 4, as every such float is.
    const Word quarters = plus(apply(Op::truncate, quarter_turns), more_quarters);
    return select(same_bits(quarters & 1U, 0U), sine, cosine) ^ ((quarters << 30U) & sign_bit);
}

/// GPUs' compilers multiply for a small whole exponent, and shaders count on `pow(x, 2.0)` for a negative x.
Word power(Word x, Word exponent) {
    const float constant = std::bit_cast<float>(exponent.constant().value_or(0));
    if (!(constant >= 1 && constant <= 8) || constant != std::floor(constant)) return apply(Function::pow, x, exponent);
    Word product = x.builder->number(1);
    for (auto rest = static_cast<unsigned>(constant); rest > 0; rest /= 2, x = x * x) {
        if (rest % 2 == 1) product = product * x;
    }
    return product;
}

/// In three steps, since one float cannot hold every power of two that may be needed.
Word times_power_of_two(Word x, Word exponent) {
    for (int step = 0; step < 3; ++step) {
        const Word part = apply(Op::int_min, apply(Op::int_max, exponent, static_cast<uint32_t>(-126)), 127U);
        x = x * (plus(part, 127U) << 23U);
        exponent = minus(exponent, part);
    }
    return x;
}

/// x = significand * 2^exponent, with the significand's size in 1/2..1. Zero gives two zeros.
std::pair<Word, Word> split_exponent(Word x) {
    const Word is_denormal = abs(x) < 0x1p-126f, is_zero = equal(x, 0.0f);
    const Word bits = x.builder->stable_bits(x * select(is_denormal, 0x1p24f, 1.0f));
    const Word exponent = minus((bits >> 23U) & 255U, select(is_denormal, 150U, 126U));
    return {select(is_zero, x, (bits & 0x807f'ffffU) | 0.5f), exponent & ~is_zero};
}

using Scalar1 = Word (*)(Word);
using Scalar2 = Word (*)(Word, Word);
using Scalar3 = Word (*)(Word, Word, Word);

Scalar1 of_one(uint32_t function) {
    switch (function) {
        case GLSLstd450Round:
        case GLSLstd450RoundEven: return [](Word x) { return round(x); };
        case GLSLstd450Trunc: return [](Word x) { return trunc(x); };
        case GLSLstd450Floor: return [](Word x) { return floor(x); };
        case GLSLstd450Ceil: return [](Word x) { return ceil(x); };
        case GLSLstd450Fract: return [](Word x) { return apply(Op::lesser, 0x1.fffffep-1f, x - floor(x)); };
        case GLSLstd450FAbs: return [](Word x) { return abs(x); };
        case GLSLstd450SAbs: return [](Word x) { return apply(Op::int_max, x, minus(0U, x)); };
        case GLSLstd450FSign: return sign_of;
        case GLSLstd450SSign: return [](Word x) { return apply(Op::int_min, apply(Op::int_max, x, all_bits), 1U); };
        case GLSLstd450Radians: return [](Word x) { return x * (half_turn / 180); };
        case GLSLstd450Degrees: return [](Word x) { return x * (180 / half_turn); };
        case GLSLstd450Sin: return [](Word x) { return turned_sine(x, 0); };
        case GLSLstd450Cos: return [](Word x) { return turned_sine(x, 1); };
        case GLSLstd450Tan: return [](Word x) { return turned_sine(x, 0) / turned_sine(x, 1); };
        case GLSLstd450Asin: return [](Word x) { return apply(Function::atan2, x, other_leg(x)); };
        case GLSLstd450Acos: return [](Word x) { return apply(Function::atan2, other_leg(x), x); };
        case GLSLstd450Atan: return [](Word x) { return apply(Function::atan2, x, x.builder->number(1)); };
        case GLSLstd450Sinh: return [](Word x) { return (exp_of(x) - exp_of(-x)) * 0.5f; };
        case GLSLstd450Cosh: return [](Word x) { return (exp_of(x) + exp_of(-x)) * 0.5f; };
        case GLSLstd450Tanh: return [](Word x) { return sign_of(x) * (1.0f - 2.0f / (exp_of(2.0f * abs(x)) + 1.0f)); };
        case GLSLstd450Asinh: return [](Word x) { return sign_of(x) * log_of(abs(x) + sqrt(x * x + 1.0f)); };
        case GLSLstd450Acosh: return [](Word x) { return log_of(x + sqrt(x * x - 1.0f)); };
        case GLSLstd450Atanh: return [](Word x) { return log_of((1.0f + x) / (1.0f - x)) * 0.5f; };
        case GLSLstd450Exp: return exp_of;
        case GLSLstd450Log: return log_of;
        case GLSLstd450Exp2: return [](Word x) { return apply(Function::exp2, x); };
        case GLSLstd450Log2: return [](Word x) { return apply(Function::log2, x); };
        case GLSLstd450Sqrt: return [](Word x) { return sqrt(x); };
        case GLSLstd450InverseSqrt: return [](Word x) { return 1.0f / sqrt(x); };
        case GLSLstd450FindILsb: return [](Word x) { return highest_bit(x & minus(0U, x)); };
        case GLSLstd450FindUMsb: return highest_bit;
        case GLSLstd450FindSMsb: return [](Word x) { return highest_bit(x ^ less_signed(x, 0U)); };
        default: return nullptr;
    }
}

Scalar2 of_two(uint32_t function) {
    switch (function) {
        case GLSLstd450Atan2: return [](Word y, Word x) { return apply(Function::atan2, y, x); };
        case GLSLstd450Pow: return power;
        case GLSLstd450FMin:
        case GLSLstd450NMin: return [](Word a, Word b) { return min(a, b); };
        case GLSLstd450FMax:
        case GLSLstd450NMax: return [](Word a, Word b) { return max(a, b); };
        case GLSLstd450SMin: return [](Word a, Word b) { return apply(Op::int_min, a, b); };
        case GLSLstd450SMax: return [](Word a, Word b) { return apply(Op::int_max, a, b); };
        case GLSLstd450UMin: return [](Word a, Word b) { return apply(Op::uint_min, a, b); };
        case GLSLstd450UMax: return [](Word a, Word b) { return apply(Op::uint_max, a, b); };
        case GLSLstd450Step: return [](Word edge, Word x) { return select(edge <= x, 1.0f, 0.0f); };
        case GLSLstd450Ldexp: return times_power_of_two;
        default: return nullptr;
    }
}

Scalar3 of_three(uint32_t function) {
    switch (function) {
        case GLSLstd450FClamp:
        case GLSLstd450NClamp: return [](Word x, Word low, Word high) { return clamp(x, low, high); };
        case GLSLstd450SClamp:
            return [](Word x, Word low, Word high) { return apply(Op::int_min, apply(Op::int_max, x, low), high); };
        case GLSLstd450UClamp:
            return [](Word x, Word low, Word high) { return apply(Op::uint_min, apply(Op::uint_max, x, low), high); };
        case GLSLstd450FMix: return [](Word a, Word b, Word t) { return a * (1.0f - t) + b * t; };
        case GLSLstd450Fma: return [](Word a, Word b, Word c) { return a * b + c; };
        case GLSLstd450SmoothStep:
            return [](Word low, Word high, Word x) {
                const Word t = clamp((x - low) / (high - low), 0.0f, 1.0f);
                return t * t * (3.0f - 2.0f * t);
            };
        default: return nullptr;
    }
}

/// How the components of a vector share a word, the first in the lowest bits.
struct WordPacking {
    enum class Kind : uint8_t { unorm, snorm, half };

    Kind kind;
    uint32_t bits;

    float largest() const { return static_cast<float>((1U << (kind == Kind::snorm ? bits - 1 : bits)) - 1); }

    Word pack(const Words& components) const {
        Word word = components.at(0).builder->bits(0);
        for (uint32_t first = 0; const Word x : part_of(components, 0, 32 / bits)) {
            const Word field =
                kind == Kind::half
                    ? apply(Function::to_half, x)
                    : apply(Op::truncate, round(clamp(x, kind == Kind::snorm ? -1.0f : 0.0f, 1.0f) * largest()));
            word = word | ((field & ((1U << bits) - 1)) << std::exchange(first, first + bits));
        }
        return word;
    }

    Words unpack(Word word) const {
        Words components;
        for (uint32_t first = 0; first < 32; first += bits) {
            const Word at_top = word << (32 - bits - first), field = at_top >> (32 - bits);
            components.push_back(kind == Kind::half ? apply(Function::from_half, field)
                                 : kind == Kind::unorm
                                     ? to_float(field) / largest()
                                     : max(to_float(shift_right_signed(at_top, 32 - bits)) / largest(), -1.0f));
        }
        return components;
    }
};

std::optional<WordPacking> packing_of(uint32_t function) {
    switch (function) {
        case GLSLstd450PackUnorm4x8:
        case GLSLstd450UnpackUnorm4x8: return WordPacking{WordPacking::Kind::unorm, 8};
        case GLSLstd450PackSnorm4x8:
        case GLSLstd450UnpackSnorm4x8: return WordPacking{WordPacking::Kind::snorm, 8};
        case GLSLstd450PackUnorm2x16:
        case GLSLstd450UnpackUnorm2x16: return WordPacking{WordPacking::Kind::unorm, 16};
        case GLSLstd450PackSnorm2x16:
        case GLSLstd450UnpackSnorm2x16: return WordPacking{WordPacking::Kind::snorm, 16};
        case GLSLstd450PackHalf2x16:
        case GLSLstd450UnpackHalf2x16: return WordPacking{WordPacking::Kind::half, 16};
        default: return std::nullopt;
    }
}

Words difference(const Words& a, const Words& b) {
    return each([](Word p, Word q) { return p - q; }, a, b);
}

Word length_of(const Words& v) { return v.size() == 1 ? abs(v[0]) : sqrt(dot(v, v)); }

Words cross_product(const Words& a, const Words& b) {
    const auto turned = [](const Words& v, size_t by) { return joined(part_of(v, by, 3 - by), part_of(v, 0, by)); };
    return each([](Word p, Word q, Word r, Word s) { return p * q - r * s; }, turned(a, 1), turned(b, 2), turned(a, 2),
                turned(b, 1));
}

Words refracted(const Words& incident, const Words& normal, Word eta) {
    const Word cosine = dot(normal, incident), k = 1.0f - eta * eta * (1.0f - cosine * cosine);
    return each([&](Word i, Word n) { return select(k < 0.0f, 0.0f, i * eta - n * (eta * cosine + sqrt(k))); },
                incident, normal);
}

/// modf and frexp give their second result through a pointer, or both in a struct.
Words with_two_results(Translation& t, const Instruction& in) {
    Words first, second;
    for (const Word x : t.words(in[2])) {
        const bool is_modf = in[1] == GLSLstd450Modf || in[1] == GLSLstd450ModfStruct;
        const auto [one, other] =
            is_modf ? std::pair(select(equal(abs(x), __builtin_inff()), x & sign_bit, x - trunc(x)), trunc(x))
                    : split_exponent(x);
        first.push_back(one);
        second.push_back(other);
    }
    if (in[1] == GLSLstd450ModfStruct || in[1] == GLSLstd450FrexpStruct) return joined(first, second);
    store(t, t[in[3]], second);
    return first;
}

Words glsl_result(Translation& t, const Instruction& in) {
    const uint32_t function = in[1];
    const auto operand = [&](size_t index) { return t.words(in[2 + index]); };
    if (const Scalar1 scalar = of_one(function)) return each(scalar, operand(0));
    if (const Scalar2 scalar = of_two(function)) return each(scalar, operand(0), operand(1));
    if (const Scalar3 scalar = of_three(function)) return each(scalar, operand(0), operand(1), operand(2));
    if (const std::optional<WordPacking> packing = packing_of(function))
        return operand(0).size() == 1 ? packing->unpack(operand(0)[0]) : Words{packing->pack(operand(0))};
    switch (function) {
        case GLSLstd450Length: return {length_of(operand(0))};
        case GLSLstd450Distance: return {length_of(difference(operand(0), operand(1)))};
        case GLSLstd450Normalize: return scaled(operand(0), 1.0f / length_of(operand(0)));
        case GLSLstd450Cross: return cross_product(operand(0), operand(1));
        case GLSLstd450Reflect: return difference(operand(0), scaled(operand(1), 2.0f * dot(operand(1), operand(0))));
        case GLSLstd450Refract: return refracted(operand(0), operand(1), t.word(in[4]));
        case GLSLstd450FaceForward:
            return each([&](Word n) { return select(dot(operand(2), operand(1)) < 0.0f, n, -n); }, operand(0));
        case GLSLstd450Determinant: return {determinant(columns_of(t[in[2]]))};
        case GLSLstd450MatrixInverse: return flattened(inverse(columns_of(t[in[2]])));
        case GLSLstd450Modf:
        case GLSLstd450ModfStruct:
        case GLSLstd450Frexp:
        case GLSLstd450FrexpStruct: return with_two_results(t, in);
        case GLSLstd450InterpolateAtCentroid: return interpolated_at(t, load(t, t[in[2]]), centroid_offset(t));
        case GLSLstd450InterpolateAtSample:
            return interpolated_at(t, load(t, t[in[2]]), sample_offset(t, t.word(in[3])));
        case GLSLstd450InterpolateAtOffset: {
            const Words offset = part_of(operand(1), 0, 2);
            return interpolated_at(t, load(t, t[in[2]]), {offset[0], t.counts_upwards() ? -offset[1] : offset[1]});
        }
        default: throw Error(fmt::format("Tessera does not support function {} of GLSL.std.450", function));
    }
}

}  // namespace

void translate_glsl_function(Translation& translation, const Instruction& instruction) {
    const std::string set = translation.module.instruction_set(instruction[0]);
    if (set != "GLSL.std.450")
        throw Error(fmt::format(R"(it needs the instructions "{}", which Tessera does not support)", set));
    translation.define(instruction, glsl_result(translation, instruction));
}

}  // namespace tessera::spirv
