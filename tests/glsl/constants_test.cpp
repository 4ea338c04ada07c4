#include <cfenv>
#include <cmath>

#include <fmt/core.h>

#include "glsl/glsl_support.h"

namespace tessera::test {
namespace {

/// A global constant must be folded, or the shader does not compile.
std::string with_constant(const std::string& expression) {
    return fmt::format("#version 450\nconst vec4 k = vec4({}); out vec4 c; void main() {{ c = k; }}", expression);
}

TEST_CASE("a constant expression gives what it gives at run time") {
    // In each, a and b are vectors of reals in 0..1, i and j of integers, and m is a matrix.
    const char* const expressions[] = {"a + b * a - b / a",
                                       "-a * 2.5",
                                       "mod(a * 9 - 4, b)",
                                       "fma(a, b, a)",
                                       "ldexp(a, j & 3)",
                                       "sign(a - b) + abs(a - b)",
                                       "floor(a * 9 - 4) + 9 * ceil(b * 9 - 4)",
                                       "trunc(a * 9 - 4) + fract(b * 9 - 4)",
                                       "roundEven(a * 9) + round(b * 9)",
                                       "min(a, b) + 2 * max(a, 0.5)",
                                       "clamp(a, 0.3, 0.6)",
                                       "mix(a, b, 0.3)",
                                       "mix(a, b, lessThan(a, b))",
                                       "step(0.5, a) + step(a, b)",
                                       "smoothstep(0.2, 0.9, a)",
                                       "radians(a) + degrees(b)",
                                       "sqrt(a) + inversesqrt(b)",
                                       "pow(a, b)",
                                       "sin(a * 6) + cos(b * 6)",
                                       "tan(a)",
                                       "asin(a) - acos(b)",
                                       "atan(a) + atan(a - 0.5, b - 0.5)",
                                       "exp(a) + exp2(b)",
                                       "log(a) + log2(b)",
                                       "sinh(a) + cosh(b) + tanh(a)",
                                       "asinh(a - 1) + acosh(b + 1) + atanh(a)",
                                       "dot(a, b), length(a), distance(a, b), determinant(m)",
                                       "normalize(a)",
                                       "cross(a.xyz, b.wzy), 0",
                                       "reflect(a, b)",
                                       "refract(normalize(a), -normalize(b), 0.7)",
                                       "faceforward(a, b, a - 0.5)",
                                       "m * a",
                                       "a * m",
                                       "(mat3x4(m) * mat2x3(m))[1]",
                                       "transpose(mat3x4(m))[1], 0",
                                       "inverse(m)[2]",
                                       "outerProduct(a, b.xy)[1]",
                                       "matrixCompMult(m, m)[3] + (2 / m)[0]",
                                       "i * j * 99991 * 99991 % 1000",
                                       "i / j + (i << 3) + (i >> 2)",
                                       "(i & j) + (i | j) * 2 + (~i ^ j)",
                                       "uvec4(i) / uvec4(j) % 1000u",
                                       "abs(i) * sign(i)",
                                       "bitCount(i) + 40 * findLSB(i) + 1600 * findMSB(i)",
                                       "bitfieldExtract(i, 2, 5)",
                                       "bitfieldInsert(i, j, 3, 4)",
                                       "bitfieldReverse(i) >> 24",
                                       "ivec4(a * 9 - 4)",
                                       "intBitsToFloat(floatBitsToInt(a) + 99999)",
                                       "unpackUnorm4x8(packUnorm4x8(a))",
                                       "unpackSnorm2x16(packSnorm2x16(a.xy - b.xy)), 0, 0",
                                       "any(equal(i, j)), all(notEqual(i, j)), a == b, i != j",
                                       "not(greaterThanEqual(a, b))",
                                       "a.x < b.x ^^ a.y > b.y, a.z <= b.z || a.w >= b.w, 0, 0"};
    Random random(5);
    const auto reals = [&] {
        const Vec4f v = random.color() * 0.9f + 0.05f;
        return fmt::format("vec4({}, {}, {}, {})", v.x, v.y, v.z, v.w);
    };
    for (const char* expression : expressions) {
        const std::string a = reals(), b = reals();
        const auto value_with = [&](std::string_view storage, std::string_view result) {
            return color_of(fmt::format(R"(#version 450
                {0} vec4 a = {2}, b = {3};
                {0} ivec4 i = ivec4({2} * 2000) - 1000, j = ivec4({3} * 20) + 1;
                {0} mat4 m = mat4(3) + mat4({2}, {3}, {3}.yzwx, {2}.wxzy);
                {1} vec4 k = vec4({4});
                out vec4 c; void main() {{ c = k; }})",
                                        storage, result, a, b, expression));
        };
        const Vec4f folded = value_with("const", "const"), run = value_with("uniform", "");
        for (int i = 0; i < 4; ++i)
            CHECK_MESSAGE(std::abs(folded[i] - run[i]) <= 2e-5f * (1 + std::abs(run[i])), std::string(expression), ": ",
                          folded, " and ", run);
    }
}

TEST_CASE("constants are floats at every step, as on a GPU") {
    CHECK(color_of(with_constant("(1.0 + 1e8) - 1e8, 0.1 + 0.2 == 0.3, float(16777217) - 16777216.0, 1.0 / 3.0")) ==
          Vec4f{0, 1, 0, 1.0f / 3});
    CHECK(color_of(with_constant("sin(1.0), exp(3.0), log(10.0), pow(-2.0, 3.0)")) ==
          Vec4f{0.84147098f, 20.085537f, 2.3025851f, -8});
    CHECK(color_of(R"(#version 450
        struct S { int n; vec2 v[2]; };
        const S s[2] = S[](S(1, vec2[](vec2(2), vec2(3, 4))), S(5, vec2[](vec2(6), vec2(7, 8))));
        const vec4 k = vec4(s[1].v[1].yx, s[0] == s[0], s[0] == s[1]);
        out vec4 c; void main() { c = k; })") == Vec4f{8, 7, 1, 0});
}

TEST_CASE("constants depend neither on the processor nor on the rounding mode") {
    CHECK(color_of(with_constant(
              "int(1e20) == 0x7fffffff, uint(-1.0), int(0.0 / 0.0), floatBitsToUint(sqrt(-1.0)) >> 22")) ==
          Vec4f{1, 0, 0, 511});
    const std::string source = with_constant("0.1, 1.0 / 3.0, sin(2.0), length(vec2(0.7, 1e-3))");
    const std::vector<uint32_t> words = compiled(source).fragment.value_or(SpirvModule{}).words;
    for (const int mode : {FE_UPWARD, FE_DOWNWARD}) {
        std::fesetround(mode);
        const SpirvSource again = compiled(source);
        std::fesetround(FE_TONEAREST);
        CHECK(again.fragment.value_or(SpirvModule{}).words == words);
    }
}

}  // namespace
}  // namespace tessera::test
