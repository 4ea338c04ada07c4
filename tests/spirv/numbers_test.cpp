#include <cmath>

#include <fmt/core.h>

#include "spirv/shaders.h"

namespace tessera::test {
namespace {

/// The bits of an expression of the floats x and y, for each pair.
std::vector<uint32_t> computed(const std::string& expression, const std::vector<Vec2f>& pairs, BackEnd back_end) {
    const auto results = std::make_shared<Buffer>(4 * pairs.size());
    const SpirvSource source = kernel_source(fmt::format(R"(layout(local_size_x = 16) in;
        layout(std430) readonly buffer Pairs {{ vec2 pairs[]; }};
        layout(std430) buffer Results {{ float results[]; }};
        void main() {{
            float x = pairs[gl_GlobalInvocationID.x].x, y = pairs[gl_GlobalInvocationID.x].y;
            results[gl_GlobalInvocationID.x] = {};
        }})",
                                                         expression));
    run_kernel(program_of(source, back_end), {static_cast<int>(pairs.size() + 15) / 16, 1, 1},
               {{"Pairs", std::make_shared<Buffer>(pairs)}, {"Results", results}});
    return elements_of<uint32_t>(*results);
}

std::vector<Vec2f> awkward_pairs() {
    std::vector<float> numbers{0,    -0.0f, 1,    -1,    0.5f,     2.5f,      -1e-9f, 1e-42f,
                               3e9f, -3e9f, 5e9f, 3e38f, infinity, -infinity, NAN};
    Random random(11);
    while (numbers.size() < 32) numbers.push_back(random.between(-4, 4));
    std::vector<Vec2f> pairs;
    for (const float x : numbers) {
        for (const float y : numbers) pairs.emplace_back(x, y);
    }
    return pairs;
}

TEST_CASE("GLSL's functions give the bits that a functor's do, also for NaN, infinities and zeros") {
    using Wide2 = Float (*)(const Float&, const Float&);
#define SAME_AS(glsl, wide)                                                                                  \
    {                                                                                                        \
        glsl, []([[maybe_unused]] const Float& x, [[maybe_unused]] const Float& y) -> Float { return wide; } \
    }
    const std::pair<const char*, Wide2> functions[] = {
        SAME_AS("(x + 1e8) - 1e8 + x / 3.0 + y / 4.0", (x + 1e8f) - 1e8f + x / 3 + y / 4),
        SAME_AS("min(x, y)", min(x, y)),
        SAME_AS("max(x, y)", max(x, y)),
        SAME_AS("max(0.0, x)", max(Float(0), x)),
        SAME_AS("min(2.0, x)", min(Float(2), x)),
        SAME_AS("clamp(x, y, 2.0)", clamp(x, y, 2.0f)),
        SAME_AS("fract(x)", fract(x)),
        SAME_AS("mod(x, y)", mod(x, y)),
        SAME_AS("trunc(x)", trunc(x)),
        SAME_AS("ceil(x) + roundEven(y)", ceil(x) + round(y)),
        SAME_AS("sign(x) * step(x, y)", sign(x) * step(x, y)),
        SAME_AS("smoothstep(-1.0, y, x)", smoothstep(Float(-1), y, x)),
        SAME_AS("mix(x, 3.0, y)", mix(x, 3.0f, y)),
        SAME_AS("sin(x) + cos(y)", sin(x) + cos(y)),
        SAME_AS("tan(x)", tan(x)),
        SAME_AS("asin(x) + acos(y)", asin(x) + acos(y)),
        SAME_AS("atan(x, y) + atan(x)", atan2(x, y) + atan(x)),
        SAME_AS("pow(x, y)", pow(x, y)),
        SAME_AS("exp(x) + log(y)", exp(x) + log(y)),
        SAME_AS("exp2(x) + log2(y)", exp2(x) + log2(y)),
        SAME_AS("sinh(x) + cosh(y)", sinh(x) + cosh(y)),
        SAME_AS("tanh(x)", tanh(x)),
        SAME_AS("sqrt(x) + inversesqrt(y)", sqrt(x) + rsqrt(y)),
        SAME_AS("normalize(vec3(x, y, 1)).y", normalize(Vec3{x, y, 1}).y),
        SAME_AS("refract(vec3(x, -1, 0), vec3(0, 1, 0), y).y", refract({x, -1, 0}, {0, 1, 0}, y).y),
        SAME_AS("float(int(x))", to_float(to_int(x))),
        SAME_AS("float(uint(x))", to_float(to_uint(x))),
        SAME_AS("float(int(x) / int(y))", to_float(to_int(x) / to_int(y))),
        SAME_AS("float(floatBitsToUint(x * y) >> 8)", to_float(as_uint(x * y) >> 8)),
        SAME_AS("float(x != y) + 2.0 * float(x >= y)", select(x != y, 1, 0) + 2 * select(x >= y, 1, 0))};
#undef SAME_AS
    const std::vector<Vec2f> pairs = awkward_pairs();
    for (const auto& [glsl, wide] : functions) {
        std::vector<uint32_t> expected(pairs.size());
        for (size_t i = 0; i < pairs.size(); ++i) expected[i] = as_uint(wide(pairs[i].x, pairs[i].y)).part[0][0];
        const std::string expression = glsl;
        for (const BackEnd back_end : back_ends)
            CHECK_MESSAGE(computed(expression, pairs, back_end) == expected, expression);
    }
}

TEST_CASE("the functions that functors lack agree with the standard library's") {
    using Exact = double (*)(double, double);
    const std::pair<const char*, Exact> functions[] = {
        {"asinh(x)", [](double x, double) { return std::asinh(x); }},
        {"acosh(1.5 + y * y)", [](double, double y) { return std::acosh(1.5 + y * y); }},
        {"atanh(x / 5.0)", [](double x, double) { return std::atanh(x / 5); }},
        {"pow(x, 2.0) + pow(y, 5.0)", [](double x, double y) { return x * x + std::pow(y, 5); }},
        {"ldexp(x, int(y * 30.0))", [](double x, double y) { return std::ldexp(x, static_cast<int>(y * 30)); }},
        {"unpackHalf2x16(packHalf2x16(vec2(y, floor(x * 64.0)))).y",
         [](double x, double) { return std::floor(x * 64); }},
        {"unpackSnorm4x8(packSnorm4x8(vec4(0, 1, x, y))).z",
         [](double x, double) { return std::round(std::clamp(x, -1.0, 1.0) * 127) / 127; }},
        {"inverse(mat3(2, x, 0, 0, 1, y, 0, 0, 4))[0][2]", [](double x, double y) { return x * y / 8; }},
        {"(transpose(mat2x3(x, 1, 2, 3, y, 5)) * vec3(1, 2, 3)).y", [](double, double y) { return 3 + 2 * y + 15; }}};
    Random random(12);
    std::vector<Vec2f> pairs(256);
    for (Vec2f& pair : pairs) pair = {random.between(-4, 4), random.between(-4, 4)};
    for (const auto& [glsl, exact] : functions) {
        const std::vector<uint32_t> found = computed(glsl, pairs, BackEnd::quickest);
        double worst = 0;
        for (size_t i = 0; i < pairs.size(); ++i) {
            const double right = exact(pairs[i].x, pairs[i].y),
                         error = std::abs(std::bit_cast<float>(found[i]) - right) / std::max(1.0, std::abs(right));
            worst = std::isnan(error) ? 1 : std::max(worst, error);
        }
        const std::string expression = glsl;
        CHECK_MESSAGE(worst < 3e-6, expression);
    }
}

}  // namespace
}  // namespace tessera::test
