#include "glsl/glsl_support.h"

namespace tessera::test {
namespace {

Pixels draw_at(const ScreenMoment& moment, const std::string& fragment, PropertyValues values = {},
               const ChannelKinds& channels = {}) {
    const auto program = make_program(compile_screen_glsl(fragment_shader(fragment), channels));
    values.merge(screen_values(*program, moment));
    return draw(program, values, moment.size);
}

TEST_CASE("a Shadertoy file has that site's uniforms, and its pixels start at the bottom") {
    const ScreenMoment moment{{8, 4}, 2.5, 75, 32};
    const Pixels pixels =
        draw_at(moment, "void mainImage(out vec4 c, in vec2 p) { c = vec4(p / iResolution.xy, iTime, iFrame); }");
    CHECK(pixels(1, 0) == Vec4f{1.5f / 8, 3.5f / 4, 2.5f, 75});
    CHECK(draw_at(moment,
                  "void mainImage(out vec4 c, vec2 p) { c = vec4(iTimeDelta, iFrameRate, iDate.w + iMouse.x, "
                  "iChannelTime[3]); }")(0, 0) == Vec4f{1.0f / 32, 32, 2.5f, 2.5f});
}

TEST_CASE("Shadertoy's channels are upright, and know their sizes") {
    const auto image = std::make_shared<Image>(ImageDesc{.width = 1, .height = 2});
    image->write_row(0, {&red, 1});
    image->write_row(1, {&blue, 1});
    const Pixels pixels =
        draw_at({{4, 2}}, R"(void mainImage(out vec4 c, vec2 p) {
            c = vec4(texture(iChannel1, p / iResolution.xy).rb, iChannelResolution[1].y, texture(iChannel2, vec3(1, 0, 0)).g);
        })",
                {{"iChannel1", image}}, {ChannelKind::flat, ChannelKind::flat, ChannelKind::cube, ChannelKind::volume});
    CHECK(pixels(0, 0) == Vec4f{1, 0, 2, 1});
    CHECK(pixels(0, 1) == Vec4f{0, 1, 2, 1});
}

TEST_CASE("Shadertoy files run as other players keep them") {
    const auto time_in = [](const std::string& source) { return draw_at({.time = 3}, source)(0, 0).x; };
    const std::string main_image = "void mainImage(out vec4 c, vec2 p) { c = vec4(iTime); }";
    CHECK(time_in("uniform float other, iTime;" + main_image) == 3);
    CHECK(time_in("#version 100\n" + main_image) == 3);
    CHECK(time_in("#version 330\nout vec4 o;" + main_image + "void main() { mainImage(o, vec2(0)); }") == 3);
    CHECK(time_in("uniform float u_time;\n#define iTime u_time\n" + main_image +
                  "void main() { mainImage(gl_FragColor, vec2(0)); }") == 3);
    CHECK(
        time_in("float t = iGlobalTime; void mainImage(out vec4 c, vec2 p) { c = texture2D(iChannel0, p) * t * 2; }") ==
        6);
    CHECK(time_in("#define mainImage(c, p) c = vec4(iTime)\n") == 3);

    GlslShader with_common = fragment_shader("void mainImage(out vec4 c, vec2 p) { c = vec4(SEVEN); }");
    with_common.fragment.insert(with_common.fragment.begin(), {"common.glsl", "#define SEVEN 7"});
    CHECK(draw(with_common)(0, 0) == Vec4f(7));
    CHECK_ERROR(time_in("\nvoid mainImage(out vec4 c, vec2 p) {\n  c = vec4(iTim);\n}"), "test.frag: line 3", "iTim");
}

TEST_CASE("a glslViewer file has that program's uniforms and varyings") {
    const Pixels pixels = draw_at({{8, 4}, 2.5}, R"(
        #ifdef GL_ES
        precision mediump float;
        #endif
        uniform vec2 u_resolution, u_mouse;
        uniform float u_time;
        varying vec2 v_texcoord;
        varying vec4 v_color;
        void main() { gl_FragColor = vec4(gl_FragCoord.xy / u_resolution - v_texcoord + u_mouse, u_time, v_color.a); })");
    CHECK(pixels.worst([&](int x, int y) { return distance(pixels(x, y), {0, 0, 2.5f, 1}); }) < 1e-6);
}

TEST_CASE("each vec2 input of a lone fragment stage is the screen's uv, by its conventions") {
    for (const Conventions conventions : {Conventions::opengl, Conventions::vulkan, Conventions::direct3d}) {
        for (const std::string inputs :
             {"in vec2 vUv, other;", "layout(location = 3) in vec2 vUv; layout(location = 0) in vec2 other;"}) {
            GlslShader shader =
                fragment_shader("#version 450\n" + inputs + "out vec4 c; void main() { c = vec4(vUv, other); }");
            shader.conventions = conventions;
            const Pixels pixels = draw(shader);
            CHECK(pixels.worst([&](int x, int y) {
                const auto u = static_cast<float>(pixels.uv(x, y).x), down = static_cast<float>(pixels.uv(x, y).y);
                const float v = conventions == Conventions::opengl ? 1 - down : down;
                return distance(pixels(x, y), {u, v, u, v});
            }) < 1e-6);
        }
    }
    CHECK(distance(color_of("void main() { gl_FragColor = gl_TexCoord[0] * gl_Color; }"), {0.125f, 0.75f, 0, 1}) <
          1e-6);
    CHECK_ERROR(color_of("varying vec3 glow; void main() { gl_FragColor = glow.xyzz; }"), "glow");
}

}  // namespace
}  // namespace tessera::test
