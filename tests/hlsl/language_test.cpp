// What HLSL's constructs mean. Each answer is worked out from the language's rules.
#include <numbers>
#include <random>

#include <fmt/core.h>

#include "hlsl/hlsl_support.h"

namespace tessera::test {
namespace {

struct Meaning {
    const char *declarations, *body;
    Vec4f result;
};

void check_meanings(std::initializer_list<Meaning> meanings) {
    for (const Meaning& meaning : meanings) {
        INFO(std::string(meaning.body));
        Vec4f result;
        REQUIRE_NOTHROW(result = result_of(meaning.declarations, meaning.body));
        INFO(fmt::format("{} {} {} {}", result.x, result.y, result.z, result.w));
        CHECK(distance(result, meaning.result) < 1e-5);
    }
}

TEST_CASE("HLSL's operators and conversions") {
    check_meanings({
        {"", "return float4(-7 * one % 3, fmod(7 * one, -3), -7 / two, -7 % two);", {-1, 1, -3, -1}},
        {"",
         "int i = 3; i *= 1.5 * one; uint u = -two; return float4(i, u >> 30, -two >> 1, 1 << 33 * two / 2);",
         {4, 3, -1, 2}},
        {"",
         "float2 cut = float4(1, 2, 3, 4) * one; float3 spread = one; return float4(cut + spread, (int2)(cut * 1.9));",
         {2, 3, 1, 3}},
        {"", "float2x2 m = {1, 2, 3, 4}; return float4(m * one * m);", {1, 4, 9, 16}},
        {"", "return float4(0, 1, 0, 2) * one ? 1.xxxx : 0.5.xxxx;", {0.5f, 1, 0.5f, 1}},
        {"",
         "int a = 0, b = 0; bool c = one < 0 && ++a > 0; c = one > 0 ? true : b++; return float4(a, b, c, c + c);",
         {1, 1, 1, 2}},
        {"", "float4 v = 0; v.wy = float2(1, 2); v.zx[two - 1] = 3; v.zw.x += 4; return v;", {3, 2, 4, 1}},
        {"",
         "float3x3 m = 0; m._m01_m20 = float2(1, 2); m[1][two] = 3; m._33++; return float4(m[0].y, m._31, m._m12, "
         "m[2].z);",
         {1, 2, 3, 1}},
        {"",
         "float4x4 m = float4x4(1, 2, 3, 4, 5, 6, 7, 8, 9.xxxx, 0.xxxx) * one; return (float4)(float2x2)m;",
         {1, 2, 5, 6}},
        {"", "float4 v = 9; (float2)v = one; return v;", {1, 1, 9, 9}},
        {"", "return float4(010, 0x10u, 1e1f, .5h) + (-2147483648 < 0) - 1;", {8, 16, 10, 0.5f}},
        {"struct A { float2 a; int b; }; struct B { float x, y, z; };",
         "A a = {one, 2.5, 3.5}; B b = a, zero = (B)0; return float4(b, zero.z);",
         {1, 2.5f, 3, 0}},
        {"", "float2 a[] = {1, float3(2, 3, 4) * one, {5, 6}}; return float4(a[two], a[1].x, a.Length);", {5, 6, 3, 3}},
    });
}

TEST_CASE("HLSL's statements and functions") {
    check_meanings({
        {"",
         "for (int i = 0; i < two; ++i); float a = i; for (int i = 7; i < 9; ++i); return float4(a, i, 0, 0);",
         {2, 9, 0, 0}},
        {"",
         "int n = 0, i = 0; do { if (++i == 2) continue; if (i == 5) break; n += i; } while (i < 9 * one); return n;",
         Vec4f(8)},
        {"",
         "float4 v = 0; [unroll] for (int i = 0; i < 4; ++i) switch (i) { case 0: case 2: v[i] = 1; break; case 1: "
         "continue; default: v[i] = 2; } return v;",
         {1, 0, 1, 2}},
        {"", "int i = 0; [unroll(3)] while (i < 9 * one) ++i; return i;", Vec4f(3)},
        {"float root(float x) { while (true) { if (x * x > 50) return x; ++x; } }", "return root(one);", Vec4f(8)},
        {"void f(inout float a, out int b, float c = 3) { a += c; b = a; c = 0; }",
         "float4 v = 0.5; f(v.z, v.x); f(v.y, v.w, 1); return v;",
         {3, 1.5f, 3.5f, 1}},
        {"float f(half3 x) { return 1; } float f(float3 x) { return 2; } float f(int x) { return 3; } float f(float x) "
         "{ return 4; }",
         "half3 h = one; return float4(f(h * 2.0), f(h * one), f(1), f(1.0));",
         {1, 2, 3, 4}},
        {"float f(float x); float g() { return f(2); } float f(float x) { return x * x; }", "return g();", Vec4f(4)},
        {"float saturate(float x) { return 7; }",
         "return float4(saturate(one), saturate(float3(-1, 0.5, 2) * one));",
         {7, 0, 0.5f, 1}},
        {"int next() { static int count = 10; return ++count; } static float twice = one * 2;",
         "return float4(next(), next(), twice, 0);",
         {11, 12, 2, 0}},
        {"struct Sum { float total; void add(float x) { total += scaled(x); } float scaled(float x) { return 2 * x; } "
         "}; struct More : Sum { int n; };",
         "More m = {1, 5}; m.add(one); m.add(3); return float4(m.total, m.n, 0, 0);",
         {9, 5, 0, 0}},
        {"namespace Noise { static const float k = 3; float f() { return k; } } typedef float2 Pair[2];",
         "Pair p = {Noise::f(), Noise::k, 1, 2}; return float4(p);",
         {3, 3, 1, 2}},
        {"void dim() { one *= 0.5; }", "dim(); return one;", Vec4f(0.5f)},
        {"struct input { float line; }; float unused() { return missing(Unknown(1)); }",
         "input input = {one}; float sample = 2, point = input.line; sample += point; return sample;", Vec4f(3)},
        {"\n#define JOIN(a, b) a##b\n#define FIRST(a, ...) a\n#define K 1\n#define K 2\n",
         "return FIRST(JOIN(float, 4)(K,\n#if K > 1 ? 1 : 0\n3,\n#endif\n0, 0), 8, 9);",
         {2, 3, 0, 0}},
    });
}

TEST_CASE("HLSL's intrinsics") {
    constexpr float pi = std::numbers::pi_v<float>;
    check_meanings({
        {"static float2x3 m = {1, 2, 3, 4, 5, 6};",
         "return float4(mul(m, float3(1, 10, 100)), mul(float2(1, 10), m).xz);",
         {321, 654, 41, 63}},
        {"static int2x2 m = {1, 2, 3, 4};", "return float4(mul(m, transpose(m)));", {5, 11, 11, 25}},
        {"static float2x2 a = {1, 2, 3, 4}, b = {0, 1, 1, 0};",
         "return float4(mul(a, b)) + determinant(a);",
         {0, -1, 2, 1}},
        {"static float4x4 m = {1, 0, 0, 5, 0, 2, 0, 5, 0, 0, 3, 5, 1, 1, 1, 5};",
         "return mul(m, one.xxx);",
         {1, 2, 3, 3}},
        {"",
         "return float4(round(2.5 * one), frac(-0.25 * one), trunc(-1.5 * one), sign(-3 * one));",
         {2, 0.75f, -1, -1}},
        {"",
         "return float4(lerp(2, 4, one / 4), step(1, one), smoothstep(0, 4, one), clamp(two, 3, 5));",
         {2.5f, 1, 0.15625f, 3}},
        {"", "return float4(log10(100 * one), ldexp(3, two), rsqrt(4 * one), rcp(4 * one));", {2, 12, 0.5f, 0.25f}},
        {"",
         "float s, c; sincos(radians(30 * one), s, c); return float4(s, c * c, atan2(one, -1), asin(one));",
         {0.5f, 0.75f, 0.75f * pi, pi / 2}},
        {"", "float4 v; v.x = modf(-2.75 * one, v.y); v.z = frexp(12 * one, v.w); return v;", {-0.75f, -2, 0.75f, 4}},
        {"", "return lit(0.5 * one, 0.5, 2) + lit(-one, 1, 1);", {2, 0.5f, 0.25f, 2}},
        {"", "return dst(float4(9, 2, 3, 9) * one, float4(9, 4, 9, 5));", {1, 8, 3, 5}},
        {"",
         "return float4(reflect(float2(1, -1) * one, float2(0, 1)), refract(float2(0.6, -0.8), float2(0, 1), one * 4 / "
         "3));",
         {1, 1, 0.8f, -0.6f}},
        {"",
         "return float4(cross(float3(one, 0, 0), float3(0, 1, 0)).z, distance(one, 4), dot(two.xxx, 2), "
         "length(float2(3, 4) * one));",
         {1, 3, 12, 5}},
        {"",
         "return float4(countbits(7 * two), firstbithigh(5 * two), firstbitlow(6 * two), reversebits(two) >> 28);",
         {3, 3, 2, 4}},
        {"",
         "return float4(all(float2x2(1, 1, 0, 1) * one), any(int3(0, 0, two)), isinf(one / 0), "
         "isnan(asfloat(0x7fc00000 + two)));",
         {0, 1, 1, 1}},
        {"",
         "return float4(f32tof16(one) == 0x3c00, f16tof32(0xc000 + two - 2), f32tof16(1.0009 * one) == 0x3c00, "
         "asuint(one) >> 23);",
         {1, -2, 1, 127}},
        {"", "return msad4(0x00000501 + two, uint2(0x04030201, 0x08070605), uint4(0, 10, 20, 30));", {5, 13, 21, 31}},
    });
}

/// An expression of all scalar types, in which `$` stands before each number.
std::string random_expression(std::mt19937& random, int depth) {
    const auto one_of = [&](std::initializer_list<const char*> choices) {
        return choices.begin()[random() % choices.size()];
    };
    if (depth == 0) return fmt::format("({})${}", one_of({"int", "uint", "float", "bool"}), random() % 4);
    const std::string a = random_expression(random, depth - 1), b = random_expression(random, depth - 1);
    switch (random() % 6) {
        case 0: return fmt::format("((int){} {} (uint){})", a, one_of({"<<", ">>", "&", "|", "^"}), b);
        case 1: return fmt::format("({} {} ((int){} | 1))", a, one_of({"/", "%"}), b);
        case 2: return fmt::format("({}{} ? {} : -{})", one_of({"!", "~(int)"}), a, b, a);
        case 3: return fmt::format("({} {} {})", a, one_of({"<", ">=", "==", "&&", "||"}), b);
        default: return fmt::format("({} {} {})", a, one_of({"+", "-", "*"}), b);
    }
}

TEST_CASE("HLSL folds constants to what the shader would compute") {
    std::mt19937 random(23);
    for (int round = 0; round < 40; ++round) {
        std::string folded = "return float4(";
        for (const char* end : {", ", ", ", ", ", ");"}) folded += random_expression(random, 3) + end;
        std::string computed = folded;
        std::ranges::replace(folded, '$', 'k');
        std::ranges::replace(computed, '$', 'u');
        INFO(computed);
        const std::string declarations =
            "float u0 = 0, u1 = -2.75, u2 = 7.3, u3 = 1e5;\n"
            "#define k0 0.0f\n#define k1 -2.75f\n#define k2 7.3f\n#define k3 1e5f\n";
        CHECK(distance(result_of(declarations, folded), result_of(declarations, computed)) == 0);
    }
}

TEST_CASE("an HLSL uniform's initialiser may use constants and intrinsics") {
    check_meanings(
        {{"static const int n = 1 << 1; float2 u = normalize(float2(3, 4)); float w[n] = {pow(2, 3), cos(0)};",
          "return float4(u, w);",
          {0.6f, 0.8f, 8, 1}},
         {"struct S { bool b; int2x2 m; }; S s = {true, 1, 2, 3, 4}; float2x3 m = {1, 2, 3, 4, 5, 6};",
          "return float4(s.b, s.m[0].y, m[1].xz);",
          {1, 2, 4, 6}},
         {"cbuffer C { float unset; row_major float2x2 m = {1, 2, 3, 4}; };",
          "return float4(m) + unset;",
          {1, 2, 3, 4}}});
}

}  // namespace
}  // namespace tessera::test
