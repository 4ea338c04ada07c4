// Vertex and fragment stages: conventions, varyings, outputs and derivatives.
#include <fmt/core.h>

#include "spirv/shaders.h"

namespace tessera::test {
namespace {

TEST_CASE("a shader sees its own API's clip space, pixels, derivatives and uvs") {
    for (const Conventions conventions : {Conventions::opengl, Conventions::vulkan, Conventions::direct3d}) {
        const SpirvSource source = draw_source(R"(in vec3 aPos; in vec2 aUv; out vec2 uv;
            void main() { gl_Position = vec4(aPos, 1); uv = aUv; })",
                                               R"(in vec2 uv; out vec4 color;
            void main() { color = vec4(gl_FragCoord.yz, dFdy(gl_FragCoord.y), uv.y); })",
                                               conventions);
        Canvas canvas({4, 4});
        // The half with positive y, and a uv near a picture's top.
        canvas.draw({.positions = std::vector<Vec3f>{{-1, 0, 0.5f}, {3, 0, 0.5f}, {-1, 3, 0.5f}},
                     .uvs = std::vector<Vec2f>(3, {0, 0.25f})},
                    two_sided(), program_of(source));
        const Pixels image = canvas.run();
        if (conventions == Conventions::opengl) CHECK(image(0, 0) == Vec4f{3.5f, 0.75f, 1, 0.75f});
        if (conventions == Conventions::direct3d) CHECK(image(0, 0) == Vec4f{0.5f, 0.5f, 1, 0.25f});
        if (conventions == Conventions::vulkan) CHECK(image(0, 3) == Vec4f{3.5f, 0.5f, 1, 0.25f});
        CHECK(image.count(Vec4f()) == 8);
    }
}

TEST_CASE("a flat varying comes from OpenGL's last vertex, and from Vulkan's first, also when clipped") {
    for (const Conventions conventions : {Conventions::opengl, Conventions::vulkan}) {
        const SpirvSource source = draw_source(
            "in vec3 position; flat out int id; void main() { gl_Position = vec4(position, 1); id = gl_VertexID; }",
            "flat in int id; out vec4 color; void main() { color = vec4(id + 1); }", conventions);
        for (const float far_corner : {0.5f, 1.1f}) {
            Canvas canvas({8, 8});
            canvas.draw(
                {.positions = std::vector<Vec3f>{{-1, -1, far_corner}, {-1, 1, 0.5f}, {1, -1, 0.5f}, {1, 1, 0.5f}},
                 .topology = Topology::triangle_strip},
                two_sided(), program_of(source));
            const Pixels image = canvas.run();
            const float first = conventions == Conventions::opengl ? 3 : 1;
            CHECK(image(0, 4) == Vec4f(first));
            CHECK(image(7, 4) == Vec4f(first + 1));
        }
    }
}

TEST_CASE("varyings are joined by location and component, and only those that are read are kept") {
    const SpirvSource source = draw_source(
        R"(layout(location = 0) in vec3 position; layout(location = 1) in vec3 unread;
        layout(location = 2) out vec2 a; layout(location = 2, component = 2) out float b; layout(location = 4) out mat2 m; layout(location = 0) out vec3 c;
        void main() { gl_Position = vec4(position, 1); a = vec2(1, 2); b = 3; m = mat2(4, 5, 6, 7); c = unread; })",
        R"(layout(location = 2) in vec3 joined; layout(location = 5) in vec2 column; layout(location = 9) in float absent;
        layout(location = 0) out vec4 color;
        void main() { color = vec4(joined.yz, column); gl_FragDepth = 0.125; })",
        Conventions::direct3d);
    const auto program = program_of(source);
    CHECK(program->interface.varying_count == 4);
    CHECK(program->interface.attributes.size() == 1);
    Canvas canvas({4, 4});
    canvas.draw(full_screen(), two_sided(), program);
    CHECK(canvas.run().count({2, 3, 6, 7}) == 16);
    CHECK(Pixels(*canvas.depth)(1, 1).x == 0.125f);
}

TEST_CASE("a target that the shader has no output for is left alone") {
    Canvas canvas({4, 4});
    const auto second = make_image({.format = Format::r32ui, .width = 4, .height = 4});
    canvas.list.record(command::Clear{green});
    canvas.list.record(command::SetTargets{{{{canvas.list.add(canvas.color)}, {canvas.list.add(second)}}}});
    canvas.draw(full_screen(), {.cull = Cull::none, .alpha_to_coverage = true},
                program_of(screen_source("layout(location = 1) out uint id; void main() { id = 77u; }")));
    CHECK(canvas.run().count(green) == 16);
    CHECK(Pixels(*second)(2, 2).x == 77);
}

TEST_CASE("derivatives stay right beside discarded pixels, and after branches and loops") {
    for (const char* leave : {"discard", "demote"}) {
        const Pixels image = shaded(screen_source(fmt::format(R"(#extension GL_EXT_demote_to_helper_invocation : require
            layout(location = 0) out vec4 color;
            void cut() {{ if ((int(gl_FragCoord.x) + int(gl_FragCoord.y)) % 3 == 0) {}; }}
            void main() {{
                cut();
                vec2 p = gl_FragCoord.xy;
                float x, y = 0.0;
                if (int(p.x) % 2 == 0) x = sqrt(p.x * p.x) * 3.0; else x = exp2(0.0 * p.y) * 3.0 * p.x;
                for (int i = 0; i < int(p.y); ++i) y += 2.0;
                color = vec4(dFdx(x), dFdy(y), dFdxFine(p.x * p.y) - p.y, fwidth(p.x + p.y));
            }})",
                                                              leave)),
                                    {12, 12});
        CHECK(image.count([&](int x, int y) {
            return (x + y) % 3 == 0 ? image(x, y) == Vec4f() : image(x, y) == Vec4f{3, 2, 0, 2};
        }) == 144);
    }
}

TEST_CASE("a demoted lane finishes its loops") {
    const Pixels image = shaded(screen_source(R"(#extension GL_EXT_demote_to_helper_invocation : require
        layout(location = 0) out vec4 color;
        void main() {
            int odd = int(gl_FragCoord.x) & 1;
            if (odd == 1) demote;
            float turns = 0.0;
            for (int i = 0; i < 1 + 3 * odd; ++i) turns += 1.0;
            color = vec4(dFdx(turns));
        })"),
                                {4, 2});
    CHECK(image.count(Vec4f(3)) == 4);
}

TEST_CASE("a loop that only a discard ends does end") {
    const Pixels image = shaded(screen_source(R"(layout(location = 0) out vec4 color;
        void step_once(float x) { if (x > 20.0) discard; }
        void main() {
            color = vec4(dFdx(gl_FragCoord.x));
            if (int(gl_FragCoord.x) == 2) return;
            for (float x = gl_FragCoord.x;; x += 1.0) step_once(x);
        })"),
                                {8, 2});
    CHECK(image.count(white) == 2);
}

TEST_CASE("a derivative in divergent flow does not depend on which quads share a batch") {
    const auto program = program_of(screen_source(R"(layout(location = 0) out vec4 color;
        void main() {
            int noise = (int(gl_FragCoord.x) * 7 + int(gl_FragCoord.y) * 13) % 23;
            color = vec4(0);
            if (noise < 9) {
                float x;
                if (noise == 0) x = sin(gl_FragCoord.x); else if (noise == 7) x = cos(gl_FragCoord.y); else x = exp(gl_FragCoord.x / 99.0);
                for (int i = 0; i < noise; ++i) x += tan(x);
                color = vec4(dFdx(x), dFdy(x), 0, 1);
            }
        })"));
    // The shader makes its own triangle, so each scissor gives its quads other neighbours.
    const auto draw = [&](int strip_width) {
        Canvas canvas({48, 16});
        for (int x = 0; x < 48; x += strip_width) {
            canvas.list.record(command::SetScissor{{x, 0, strip_width, 16}});
            canvas.draw(full_screen(), two_sided(), program);
        }
        return canvas.run();
    };
    CHECK(draw(48).differences(draw(2)) == 0);
    CHECK(draw(48).differences(draw(6)) == 0);
}

TEST_CASE("interpolating at an offset gives what a pixel there would get") {
    const SpirvSource source = draw_source(
        "in vec4 position; out float x; void main() { gl_Position = position; x = position.x; }",
        "in float x; out vec4 color; void main() { color = vec4(x, interpolateAtOffset(x, vec2(1, 0)), 0, 0); }",
        Conventions::opengl);
    Canvas canvas({8, 8});
    canvas.draw({.positions = std::vector<Vec4f>{{-1, -1, 0, 1}, {12, -4, 0, 4}, {-1, 3, 0, 1}}}, two_sided(),
                program_of(source));
    const Pixels image = canvas.run();
    CHECK(image.worst([&](int x, int y) { return x < 7 ? std::abs(image(x, y).y - image(x + 1, y).x) : 0; }) < 1e-5);
}

}  // namespace
}  // namespace tessera::test
