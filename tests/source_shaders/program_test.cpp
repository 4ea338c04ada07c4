// A shader by itself, as a user runs it.
#include "cli/shell.h"

namespace tessera::test {
namespace {

Vec4f in_bytes(const Vec4f& color) {
    return {std::round(color.x * 255), std::round(color.y * 255), std::round(color.z * 255), std::round(color.w * 255)};
}

TEST_CASE("a Shadertoy file renders by itself at any time, unconverted and opaque") {
    Shell tessera;
    tessera.write("toy.frag", R"(void mainImage(out vec4 color, vec2 at) {
        if (at.x < 1.0) discard;
        color = vec4(at.y * 100.0 + iResolution.x, iTime * 10.0, iFrame, 0) / 255.0; })");
    REQUIRE_MESSAGE(tessera("render toy.frag --size 4x2 --time 2 -o a.png") == 0, tessera.err);
    CHECK(tessera.err.empty());
    CHECK(in_bytes(tessera.image("a.png")(1, 0)) == Vec4f{154, 20, 120, 255});
    CHECK(tessera.image("a.png")(0, 0) == black);
    REQUIRE(tessera("render toy.frag --size 4x2 --frames 2:3 --fps 10 -o 'f#.png'") == 0);
    CHECK(in_bytes(tessera.image("f3.png")(1, 1)) == Vec4f{54, 3, 3, 255});
}

TEST_CASE("channels come out as they went in, for Shadertoy and glslViewer") {
    Shell tessera;
    tessera.write("ramp.frag",
                  "void mainImage(out vec4 color, vec2 at) { color = vec4(at / iResolution.xy, 0.3, 1); }");
    tessera.write("shaders/toy.glsl",
                  "void mainImage(out vec4 c, vec2 at) { c = texture(iChannel1, at / iChannelResolution[1].xy); }");
    tessera.write("shaders/viewer.fs",
                  R"(uniform sampler2D u_tex0; uniform vec2 u_tex0Resolution, u_resolution; uniform float gain;
        void main() { gl_FragColor = texture2D(u_tex0, gl_FragCoord.xy / sqrt(u_tex0Resolution * u_resolution)) * gain; })");
    REQUIRE(tessera("render ramp.frag --size 8x4 -o ramp.png") == 0);
    for (const std::string shader :
         {"toy.glsl --channel 1=ramp.png --channel 0=ramp.png", "viewer.fs --channel 0=ramp.png --set gain=1",
          "viewer.fs --channel u_tex0=ramp.png --set /globals/gain=1"}) {
        REQUIRE_MESSAGE(tessera("render shaders/" + shader + " --size 8x4 -o out.png") == 0, tessera.err);
        CHECK_MESSAGE(tessera.err.empty(), tessera.err);
        CHECK(tessera.image("out.png").differences(tessera.image("ramp.png")) == 0);
    }
    CHECK(tessera("render shaders/toy.glsl --size 8x4 -o out.png") == 0);
    CHECK_HAS(tessera.err, "\"iChannel1\"");
    CHECK(tessera("render shaders/toy.glsl --channel ramp.png -o out.png") == 2);
    CHECK(tessera("render scenes/moving.json --channel 0=ramp.png -o out.png") == 2);

    tessera.write("sky.frag", "void mainImage(out vec4 c, vec2 at) { c = texture(iChannel0, vec3(0, 1, 0)); }");
    REQUIRE(
        tessera("render ramp.frag --size 4x4 -o face.png && tessera render scenes/a/red.json --size 4x4 -o up.png") ==
        0);
    std::string faces;
    for (const std::string face : {"face", "face", "up", "face", "face", "face"})
        faces += " --channel 0=" + face + ".png";
    REQUIRE_MESSAGE(tessera("render sky.frag --size 2x2 -o out.png" + faces) == 0, tessera.err);
    CHECK(tessera.image("out.png").center() == red);
}

TEST_CASE("a golden catches an edit to the shader, or to what it includes") {
    Shell tessera;
    tessera.write("scenes/tint.glsl", "const vec4 tint = vec4(0, 1, 0, 1);");
    tessera.write("scenes/flat.frag", "#include \"tint.glsl\"\nvoid main() { gl_FragColor = tint; }");
    CHECK_MESSAGE(tessera("test scenes/flat.frag --golden g --update --accept-flat") == 0, tessera.out, tessera.err);
    CHECK(tessera.image("g/flat.png").center() == green);
    tessera.write("scenes/tint.glsl", "const vec4 tint = vec4(0, 0.9, 0, 1);");
    CHECK(tessera("test scenes/flat.frag --golden g") == 1);
    CHECK(tessera("test scenes --golden folder --update") == 0);
    CHECK(!tessera.exists("folder/flat.png"));

    for (const std::string input : {"flat.frag", "tint.glsl"}) {
        const std::string before = contents_of(tessera / ("scenes/" + input));
        CHECK(tessera("inspect scenes/flat.frag --size 2x2 --html scenes/" + input) == 2);
        CHECK(contents_of(tessera / ("scenes/" + input)) == before);
    }
}

TEST_CASE("inspect and shaders show a source shader") {
    Shell tessera;
    tessera.write("a.frag", R"(#version 330
        uniform ivec2 cell = ivec2(3, 4); uniform float u_time; in vec2 uv; out vec4 color;
        void main() { color = vec4(uv, float(cell.y) / 8.0 + u_time, 1); })");
    REQUIRE_MESSAGE(tessera("inspect a.frag --size 2x2 --pixel 0,0 --json") == 0, tessera.err);
    CHECK_HAS(tessera.out, "a.frag");
    CHECK_HAS(tessera.out, "\"cell\"");
    CHECK_HAS(tessera.out, "0.75");
    CHECK_MESSAGE(tessera("inspect a.frag --size 2x2 --html a.html --dump dump") == 0, tessera.err);
    CHECK(tessera.exists("dump/manifest.json"));
    REQUIRE_MESSAGE(tessera("shaders a.frag") == 0, tessera.err);
    CHECK_HAS(tessera.out, "[3, 4]");
    CHECK_HAS(tessera.out, "ivec2");

    tessera.write("lit.frag",
                  "varying vec3 normal; uniform vec3 sun; void main() { gl_FragColor = vec4(dot(normal, sun)); }");
    CHECK_MESSAGE(tessera("shaders lit.frag") == 0, tessera.err);
    CHECK_HAS(tessera.out, "sun");
    CHECK(tessera("render lit.frag -o out.png") == 2);
    CHECK_HAS(tessera.err, "needs a vertex stage");
    tessera.write("ids.frag", "#version 330\nflat in ivec2 id; out vec4 color; void main() { color = vec4(id.x); }");
    CHECK_MESSAGE(tessera("shaders ids.frag") == 0, tessera.err);
}

TEST_CASE("a shader that cannot be rendered says why") {
    Shell tessera;
    for (const auto& [file, cause] :
         {std::pair{"a.frag", "line 2"}, {"a.shader", "the word Shader"}, {"a.vert", "only a fragment shader"}}) {
        tessera.write(file, "void main() {\n oops; }");
        CHECK(tessera(std::string("render -o out.png ") + file) == 2);
        CHECK_HAS(tessera.err, file);
        CHECK_HAS(tessera.err, cause);
    }
}

TEST_CASE("the GLSL tutorial's files render, and its scene meets its own expectations") {
    Shell tessera;
    // Each block starts with a comment that names its file.
    const std::string page = contents_of(source_path("docs/tutorial-glsl.md")), start = "\n// ";
    for (const std::string fence : {"```glsl", "```json"}) {
        for (size_t at = 0; (at = page.find(fence, at)) != std::string::npos;) {
            at += fence.size();
            REQUIRE(page.substr(at, start.size()) == start);
            const size_t name = at + start.size(), end_of_name = page.find('\n', name);
            tessera.write(page.substr(name, end_of_name - name), page.substr(at + 1, page.find("```", at) - at - 1));
        }
    }
    CHECK(has(contents_of(tessera / "toon.json"), "\"expect\""));
    CHECK_MESSAGE(tessera("render rings.frag --size 32x18 --time 1.5 --set count=3 -o rings.png") == 0, tessera.err);
    CHECK_MESSAGE(tessera("test toon.json --golden golden --update") == 0, tessera.out, tessera.err);
    CHECK_MESSAGE(tessera.err.empty(), tessera.err);
}

}  // namespace
}  // namespace tessera::test
