#include <cmath>

#include "source_shaders/inspection.h"

namespace tessera::test {
namespace {

/// IEEE's 16-bit float: 11 digits, none below 2^-24, ties to even, and no more than 65,504.
double nearest_half(double x) {
    if (x == 0 || !std::isfinite(x)) return x;
    const double step = std::ldexp(1, std::max(std::ilogb(x) - 10, -24)), rounded = std::nearbyint(x / step) * step;
    return std::abs(rounded) > 65504 ? x * HUGE_VAL : rounded;
}

/// Over the texels of `numbers`, which it has as `v`. Both back ends must give the same bits.
Pixels in_halves(const std::string& code, const std::shared_ptr<Image>& numbers) {
    SpirvSource source = compile_screen_glsl(
        {.fragment = {{"test.frag",
                       "#version 310 es\nprecision highp float; layout(location = 0) out vec4 color;\n"
                       "layout(binding = 0) uniform highp sampler2D numbers;\n"
                       "struct Mixed { highp float high; mediump float low; };\n"
                       "void main() { vec4 v = texelFetch(numbers, ivec2(gl_FragCoord.xy), 0);\n" +
                           code + "}"}},
         .conventions = Conventions::vulkan});
    std::vector<Pixels> images;
    for (const BackEnd back_end : {BackEnd::quickest, BackEnd::interpreter}) {
        source.back_end = back_end;
        Canvas canvas({numbers->width(), numbers->height()});
        canvas.draw(full_screen(), two_sided(), in_half_precision(make_program(source)),
                    {{"numbers", TextureBinding{numbers}}});
        images.push_back(canvas.run());
    }
    CHECK(images[0].differences(images[1]) == 0);
    return images[0];
}

TEST_CASE("half precision rounds as a scalar model of 16-bit floats does") {
    Random random(5);
    const std::vector<float> edges{65504, 65519.996f, 65520, -65520, 0x1p-24f, 0x1p-25f, 0x1.8p-24f, 2049, 2051, 0.1f};
    const auto numbers = make_image({Format::rgba32f, 32, 16}, [&](size_t x, int y, int) {
        Vec4f v;
        for (int c = 0; c < 4; ++c)
            v[c] = std::ldexp(random.between(-1, 1), random.below(c == 0 ? 46 : 20) - (c == 0 ? 27 : 10));
        if (y == 0 && x < edges.size()) v.x = edges[x];
        return v;
    });
    const Pixels given(*numbers);
    const auto h = nearest_half;
    using Model = std::function<double(const Vec4f&)>;
    const std::pair<const char*, Model> cases[] = {
        {"mediump float a = v.x; color = vec4(a);", [&](const Vec4f& v) { return h(v.x); }},
        {"lowp float a = v.y; color = vec4(a);", [&](const Vec4f& v) { return h(v.y); }},
        {"mediump vec4 m = v; color = vec4(m.y * m.z + m.w);",
         [&](const Vec4f& v) { return h(h(h(v.y) * h(v.z)) + h(v.w)); }},
        {"mediump vec4 m = v; color = vec4(m.y / m.z - 0.1);",
         [&](const Vec4f& v) { return h(h(h(v.y) / h(v.z)) - h(0.1f)); }},
        // One operand of high precision makes the operation so.
        {"mediump float a = v.y; color = vec4(a * v.z);",
         [&](const Vec4f& v) { return static_cast<float>(h(v.y) * v.z); }},
        {"mediump vec2 m = v.yz; color = vec4(length(m));",
         [&](const Vec4f& v) { return h(std::sqrt(h(h(h(v.y) * h(v.y)) + h(h(v.z) * h(v.z))))); }},
        {"Mixed s = Mixed(v.y, v.z); Mixed t = s; color = vec4(t.high + t.low);",
         [&](const Vec4f& v) { return static_cast<float>(v.y + h(v.z)); }},
        {"mediump float a = v.x; color = vec4(a == 0.1 ? 1.0 : 0.0);",
         [&](const Vec4f& v) { return h(v.x) == h(0.1f) ? 1 : 0; }},
        {"mediump float sum = 2040.0; for (int i = 0; i < 100; ++i) sum += 1.0; color = vec4(sum);",
         [&](const Vec4f&) { return 2048; }}};
    for (const auto& it : cases) {
        const Pixels drawn = in_halves(it.first, numbers);
        const int wrong = drawn.count([&](int x, int y) {
            const double expected = it.second(given(x, y));
            return drawn(x, y).x != expected && !(std::isnan(expected) && std::isnan(drawn(x, y).x));
        });
        CHECK_MESSAGE(wrong == 0, std::string(it.first));
    }
}

TEST_CASE("a program with nothing to round is its own half precision") {
    const auto program = covering_program("void main() { color = vec4(x / 3); }");
    CHECK(in_half_precision(program) == program);
    CHECK(in_half_precision(passthrough()) == passthrough());
}

}  // namespace
}  // namespace tessera::test
