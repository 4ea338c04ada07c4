// From GLSL's chapter on built-in functions, and SPIR-V's arithmetic instructions.
#include "raster/spirv/debug/domains.h"

#include <spirv/unified1/GLSL.std.450.h>

namespace tessera::spirv {
namespace {

using Gaps = std::vector<DomainGap>;

Word is_zero(Word x) { return equal(x, 0.0f); }

Gaps function_gaps(Translation& t, const Instruction& in) {
    const auto operand = [&](size_t index) { return t.words(in[2 + index]); };
    const auto of_one = [&](const char* what, auto holds) {
        return DomainGap{UndefinedKind::outside_domain, what, each(holds, operand(0))};
    };
    const auto of_two = [&](const char* what, auto holds) {
        return DomainGap{UndefinedKind::outside_domain, what, each(holds, operand(0), operand(1))};
    };
    const auto bounds = [&](auto are_reversed) {
        return DomainGap{UndefinedKind::outside_domain, "clamp with its minimum above its maximum",
                         each(are_reversed, operand(1), operand(2)), true};
    };
    const auto is_negative = [](Word x) { return x < 0.0f; };
    const auto is_not_positive = [](Word x) { return x <= 0.0f; };
    const auto is_beyond_one = [](Word x) { return 1.0f < abs(x); };
    switch (in[1]) {
        case GLSLstd450Pow:
            return {
                of_two("pow of a negative number", [](Word x, Word) { return x < 0.0f; }),
                of_two("pow of 0 to a power of 0 or less", [](Word x, Word y) { return is_zero(x) & (y <= 0.0f); })};
        case GLSLstd450Sqrt: return {of_one("sqrt of a negative number", is_negative)};
        case GLSLstd450InverseSqrt: return {of_one("inversesqrt of 0 or less", is_not_positive)};
        case GLSLstd450Log: return {of_one("log of 0 or less", is_not_positive)};
        case GLSLstd450Log2: return {of_one("log2 of 0 or less", is_not_positive)};
        case GLSLstd450Asin: return {of_one("asin of a number outside -1..1", is_beyond_one)};
        case GLSLstd450Acos: return {of_one("acos of a number outside -1..1", is_beyond_one)};
        case GLSLstd450Acosh: return {of_one("acosh of a number below 1", [](Word x) { return x < 1.0f; })};
        case GLSLstd450Atanh:
            return {of_one("atanh of a number that is not between -1 and 1", [](Word x) { return 1.0f <= abs(x); })};
        case GLSLstd450Atan2:
            return {of_two("atan of 0 and 0", [](Word y, Word x) { return is_zero(y) & is_zero(x); })};
        case GLSLstd450Normalize:
            return {{UndefinedKind::outside_domain,
                     "normalize of a vector of length 0",
                     {is_zero(dot(operand(0), operand(0)))}}};
        case GLSLstd450FClamp:
        case GLSLstd450NClamp: return {bounds([](Word low, Word high) { return high < low; })};
        case GLSLstd450SClamp: return {bounds([](Word low, Word high) { return less_signed(high, low); })};
        case GLSLstd450UClamp: return {bounds([](Word low, Word high) { return less_unsigned(high, low); })};
        case GLSLstd450SmoothStep:
            return {{UndefinedKind::reversed_smoothstep, "smoothstep with its first edge above its second",
                     each([](Word low, Word high) { return high < low; }, operand(0), operand(1)), true},
                    {UndefinedKind::reversed_smoothstep, "smoothstep with equal edges",
                     each([](Word low, Word high) { return equal(low, high); }, operand(0), operand(1))}};
        case GLSLstd450Sin:
        case GLSLstd450Cos:
        case GLSLstd450Tan:
            return {{UndefinedKind::large_sine,
                     in[1] == GLSLstd450Sin   ? "sin of an angle beyond 1024"
                     : in[1] == GLSLstd450Cos ? "cos of an angle beyond 1024"
                                              : "tan of an angle beyond 1024",
                     each([](Word x) { return largest_angle < abs(x); }, operand(0)), in[1] != GLSLstd450Tan}};
        default: return {};
    }
}

}  // namespace

Gaps domain_gaps(Translation& t, const Instruction& in) {
    const auto of_one = [&](const char* what, size_t operand, auto holds) {
        return DomainGap{UndefinedKind::outside_domain, what, each(holds, t.words(in[operand])), true};
    };
    const auto by_zero = [&] {
        return of_one("an integer divided by 0", 1, [](Word divisor) { return same_bits(divisor, 0U); });
    };
    const auto field = [&](size_t operand) {
        const Word first = t.word(in[operand]), count = t.word(in[operand + 1]);
        return DomainGap{UndefinedKind::outside_domain,
                         "a bit field that ends beyond 32 bits",
                         {less_unsigned(t.builder.bits(32), first) | less_unsigned(minus(32U, first), count)},
                         true};
    };
    const auto component = [&](size_t index) {
        return DomainGap{UndefinedKind::index_out_of_range,
                         "an index lies outside its vector",
                         {~less_unsigned(t.word(in[index]), t[in[0]].type->count)}};
    };
    switch (in.opcode) {
        case spv::OpExtInst: return function_gaps(t, in);
        case spv::OpFDiv:
            // Anything else divided by 0 is infinite everywhere. What becomes of a NaN is up to each GPU.
            return {{UndefinedKind::outside_domain, "0 divided by 0",
                     each([](Word a, Word b) { return is_zero(a) & is_zero(b); }, t.words(in[0]), t.words(in[1]))}};
        case spv::OpFMod:
        case spv::OpFRem: return {{UndefinedKind::outside_domain, "a number modulo 0", each(is_zero, t.words(in[1]))}};
        case spv::OpSDiv:
        case spv::OpUDiv:
        case spv::OpUMod: return {by_zero()};
        case spv::OpSMod:
        case spv::OpSRem:
            // HLSL defines the sign.
            if (t.module.is_from_hlsl()) return {by_zero()};
            return {
                by_zero(),
                {UndefinedKind::outside_domain, "% with a negative integer",
                 each([](Word a, Word b) { return less_signed(a | b, 0U); }, t.words(in[0]), t.words(in[1])), true}};
        case spv::OpShiftLeftLogical:
        case spv::OpShiftRightLogical:
        case spv::OpShiftRightArithmetic:
            return {of_one("a shift by less than 0 or more than 31", 1, [](Word n) { return ~less_unsigned(n, 32U); })};
        case spv::OpConvertFToS:
            return {
                of_one("a float that no int can hold", 0, [](Word x) { return ~((-0x1p31f <= x) & (x < 0x1p31f)); })};
        case spv::OpConvertFToU:
            return {of_one("a float that no uint can hold", 0, [](Word x) { return ~((-1.0f < x) & (x < 0x1p32f)); })};
        case spv::OpBitFieldSExtract:
        case spv::OpBitFieldUExtract: return {field(1)};
        case spv::OpBitFieldInsert: return {field(2)};
        case spv::OpVectorExtractDynamic: return {component(1)};
        case spv::OpVectorInsertDynamic: return {component(2)};
        default: return {};
    }
}

}  // namespace tessera::spirv
