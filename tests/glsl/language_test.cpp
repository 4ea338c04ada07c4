#include <thread>

#include <fmt/core.h>

#include "glsl/glsl_support.h"

namespace tessera::test {
namespace {

GlslShader both_stages(std::string vertex, std::string fragment) {
    return {.vertex = {{"test.vert", std::move(vertex)}}, .fragment = {{"test.frag", std::move(fragment)}}};
}

TEST_CASE("every version runs, with loose uniforms") {
    const auto check = [](const std::string& version, bool is_old) {
        const std::string precision = version == "100" || version.ends_with("es") ? "precision mediump float;" : "";
        const std::string code = fmt::format(
            "#version {}\n{} uniform bool on; uniform float x; {} void main() {{ {} = vec4(on, x, __VERSION__, 1); }}",
            version, precision, is_old ? "" : "out vec4 c;", is_old ? "gl_FragColor" : "c");
        CAPTURE(version);
        CHECK(color_of(code, {{"on", 1}, {"x", 0.5}}) == Vec4f{1, 0.5f, std::stof(version), 1});
    };
    for (const char* version : {"100", "110", "120", "130", "460 compatibility"}) check(version, true);
    for (const char* version : {"300 es", "310 es", "320 es", "140", "150", "330 core", "410", "460"})
        check(version, false);
}

TEST_CASE("a source without a version may be 1.10 or ES 1.00") {
    CHECK(color_of("#ifdef GL_ES\nprecision mediump float;\n#endif\nvoid main() { gl_FragColor = vec4(__VERSION__); }")
              .x == 110);
    CHECK(
        color_of(
            "precision mediump float; void main() { gl_FragColor = vec4(__VERSION__, dFdx(gl_FragCoord.x), 0, 0); }") ==
        Vec4f{100, 1, 0, 0});
    CHECK(color_of("void main() { gl_FragColor = vec4(gl_MaxVaryingVectors); }").x == max_varyings / 4);
    CHECK(
        draw(both_stages("attribute vec2 position; uniform float u; varying float v; void main() { v = u; gl_Position "
                         "= vec4(position, 0, 1); }",
                         "uniform lowp float u; varying mediump float v; void main() { gl_FragColor = vec4(u + v); }"),
             {{"u", 2}})(0, 0) == Vec4f(4));
}

TEST_CASE("in ES 1.00 an array's size may follow its type") {
    CHECK(color_of(R"(#version 100
        precision highp float;
        float second(float[1 + 2] a, float scale) { return a[1] * scale; }
        void main() { float[3] a; a[1] = 4.0; gl_FragColor = vec4(second(a, 2.0)); })")
              .x == 8);
}

TEST_CASE("Vulkan's dialect is told from the source, and the conventions say where pixels start") {
    GlslShader shader = fragment_shader(R"(#version 450
        layout(push_constant) uniform Push { float scale; };
        layout(constant_id = 3) const int count = 2;
        layout(set = 1, binding = 0) uniform texture2D image;
        layout(set = 1, binding = 1) uniform sampler filtering;
        layout(location = 0) out vec4 c;
        void main() { c = vec4(scale * count, texture(sampler2D(image, filtering), vec2(0)).r, VULKAN, gl_FragCoord.y); })");
    CHECK(draw(shader, {{"scale", 3}})(0, 0) == Vec4f{6, 1, 100, 1.5f});
    shader.conventions = Conventions::vulkan;
    CHECK(draw(shader, {{"scale", 3}})(0, 0) == Vec4f{6, 1, 100, 0.5f});

    shader.fragment[0].text =
        "#version 450\nuniform float set = 2; out vec4 c; void main() { c = vec4(set, 0, VULKAN, gl_FragCoord.y); }";
    CHECK(draw(shader)(0, 0) == Vec4f{2, 0, 100, 0.5f});
    CHECK(color_of("#version 330\nlayout(origin_upper_left) in vec4 gl_FragCoord; out vec4 c; void main() { c = "
                   "gl_FragCoord; }")
              .y == 0.5f);
}

TEST_CASE("an extension brings its feature to an old version, whose names stay free") {
    CHECK(color_of(R"(#version 120
        #extension GL_ARB_arrays_of_arrays : require
        uniform float buffer;
        void main() { float sample[2][3]; sample[1][2] = buffer; gl_FragColor = vec4(sample[1][2]); })",
                   {{"buffer", 7}})
              .x == 7);
    CHECK_ERROR(compiled("#version 120\nfloat a[2][3]; void main() {}"), "line 2", "arrays of arrays");
    CHECK_ERROR(compiled("#version 330\n\n#extension GL_ACME_magic : require\nvoid main() {}"), "line 3",
                "GL_ACME_magic");
}

TEST_CASE("mistakes stay errors") {
    CHECK_ERROR(compiled("#version 300 es\nout vec4 c; void main() {}"), "line 2", "precision");
    CHECK_ERROR(compiled("#version 300 es\nprecision highp float;\nvoid main() {\nfloat x = 1;\n}"), "line 4",
                "cannot convert");
    CHECK_ERROR(compiled("#version 330\nvoid main() {\nvec4 c = gl_Color;\n}"), "line 3", "gl_Color");
    CHECK_ERROR(compiled("#version 330\nfloat a[0];\nvoid main() {}"), "test.frag: line 2", "array size");
    CHECK_ERROR(compiled("void main() {\n  float x = 1.0\n}"), "line 3", "syntax error");
    CHECK_ERROR(compiled("void main() {\n  float x;\n"), "line 2", "syntax error");
    CHECK_ERROR(compiled(""), "test.frag", "no function main");
    CHECK_ERROR(compiled("void f() { f(); } void main() { f(); }"), "test.frag", "Recursion");
    CHECK_ERROR(compile_glsl({.fragment = {{"no/such.frag"}}}), "no/such.frag");
}

TEST_CASE("a stage's sources are linked, and each keeps its lines") {
    GlslShader shader = fragment_shader(
        "#version 120\nuniform float u; float twice();\nvoid main() { gl_FragColor = vec4(twice() + u); }");
    shader.fragment.push_back({"other.frag", "uniform float u;\nfloat twice() { return 2.0 * u; }"});
    CHECK(draw(shader, {{"u", 2}})(0, 0) == Vec4f(6));
    shader.fragment[1].text = "\nfloat twice() { return v; }";
    CHECK_ERROR(compile_glsl(shader), "other.frag: line 2");
    shader.fragment.pop_back();
    CHECK_ERROR(compile_glsl(shader), "test.frag", "twice");
}

TEST_CASE("old GLSL's built-in varyings reach the fragment stage, the colours clamped") {
    const std::string vertex = R"(varying vec4 gl_TexCoord[2];
        void main() {
            gl_Position = ftransform();
            gl_FrontColor = vec4(2.0, -1.0, 0.5, 1.0);
            gl_BackColor = gl_ClipVertex = vec4(9.0);
            gl_FrontSecondaryColor = vec4(0.25);
            gl_TexCoord[1] = vec4(5.0);
            gl_FogFragCoord = gl_FrontColor.r;
            return;
        })";
    const auto color = [&](const std::string& version, const std::string& value) {
        return draw(
            both_stages(vertex, fmt::format("#version {}\nvoid main() {{ gl_FragColor = {}; }}", version, value)),
            {{"gl_ModelViewProjectionMatrix", Mat4f()}})(0, 0);
    };
    CHECK(color("110", "gl_Color") == Vec4f{1, 0, 0.5f, 1});
    CHECK(color("150 compatibility", "vec4(gl_SecondaryColor.r, gl_TexCoord[1].s, gl_FogFragCoord, gl_Color.r)") ==
          Vec4f{0.25f, 5, 2, 1});
    CHECK(color("130", "vec4(gl_DepthRange.near, gl_DepthRange.far, gl_DepthRange.diff, noise1(1.5))") ==
          Vec4f{0, 1, 1, 0});
    CHECK(color_of("float noise2(vec2 p) { return 3.0; } void main() { gl_FragColor = vec4(noise2(vec2(0))); }").x ==
          3);
}

TEST_CASE("an old shadow lookup gives a luminance") {
    const auto depths = std::make_shared<Image>(ImageDesc{Format::d32f});
    CHECK(color_of("uniform sampler2DShadow s; void main() { gl_FragColor = shadow2D(s, vec3(0.5)) + 2.0 * "
                   "shadow2DProj(s, vec4(0, 0, 0, 1)); }",
                   {{"s", depths}}) == Vec4f{2, 2, 2, 3});
}

TEST_CASE("only a binding that the source states is one") {
    const auto program = make_program(compile_screen_glsl(
        fragment_shader("#version 420\nuniform sampler2D a; layout(binding = 0) uniform sampler2D b; void main() {}")));
    CHECK(!find_property(program->properties, "a").binding);
    CHECK(find_property(program->properties, "b").binding == 0);
}

TEST_CASE("each sampler of an array of arrays has the next binding") {
    const auto program = make_program(compile_screen_glsl(
        fragment_shader("#version 430\nlayout(binding = 1) uniform sampler2D a[2][3]; void main() {}")));
    CHECK(find_property(program->properties, "a[1][2]").binding == 6);
}

TEST_CASE("blocks are packed as in Vulkan, also where nothing else shows that dialect") {
    const auto first_of = [](const std::string& block) {
        const auto words = std::make_shared<Buffer>(std::vector<float>{0, 1, 2, 3, 4, 5, 6, 7});
        return color_of("#version 450\n#extension GL_EXT_scalar_block_layout : enable\n" + block +
                            "layout(location = 0) out vec4 c; void main() { c = v.xxxx; }",
                        {{"B", words}})
            .x;
    };
    CHECK(first_of("layout(scalar) uniform B { float f; vec3 v; };") == 1);
    CHECK(first_of("uniform B { layout(offset = 16) vec3 v; };") == 4);
}

TEST_CASE("what Tessera lacks is refused by name") {
    CHECK_ERROR(compiled("#version 450\n#extension GL_EXT_spirv_intrinsics : enable\nvoid main() {}"), "line 2",
                "GL_EXT_spirv_intrinsics");
    CHECK_ERROR(
        compiled("#version 450\n#extension GL_ARB_gpu_shader_int64 : enable\nconst int64_t n = -1; void main() {}"),
        "line 3", "64-bit integers");
    CHECK_ERROR(color_of("#version 450\nuniform double d; out vec4 c; void main() { c = vec4(d); }"), "test.frag",
                "double");
}

TEST_CASE("atomic counters can be added to") {
    const auto counters = std::make_shared<Buffer>(4);
    color_of("#version 460\nlayout(binding = 2) uniform atomic_uint n; void main() { atomicCounterAdd(n, 3u); }",
             {{"atomic_counters2", counters}});
    CHECK(counters->bytes()[0] == std::byte{3 * 8});
}

TEST_CASE("what nests too deeply or is too large is refused, and what is merely long is not") {
    const auto in_main = [](const std::string& code) {
        return "#version 430\nuniform float u; out vec4 c; void main() {\n" + code + "}";
    };
    CHECK_ERROR(compiled(in_main("c.x = " + repeated("(", 20000) + "u" + repeated(")", 20000) + ";")), "line 3",
                "nest");
    CHECK_ERROR(compiled(in_main("c.x = u" + repeated("+u", 20000) + ";")), "line 3", "nest");
    CHECK_ERROR(compiled(in_main("u" + repeated(",u", 20000) + ";")), "line 3", "nest");
    CHECK_ERROR(compiled(in_main("c" + repeated(".xyzw", 20000) + ";")), "line 3", "nest");
    CHECK_ERROR(compiled(in_main(repeated("{", 20000))), "line 3", "nest");
    CHECK_ERROR(compiled(in_main(repeated("if (u > 0) c.x++; else ", 5000) + ";")), "line 3", "nest");
    CHECK_ERROR(compiled(in_main(repeated("if (u > 0) ", 5000) + ";")), "line 3", "nest");
    CHECK(color_of(in_main("c.x = u" + repeated("+u", 999) + ";"), {{"u", 1}}).x == 1000);
    CHECK(color_of(in_main("c.x = float[](" + repeated("-1, ", 3000) + "5)[int(u)];"), {{"u", 3000}}).x == 5);
    CHECK(color_of(in_main("c.x = 0;" + repeated("if (u > 0) { c.x++; }", 1100)), {{"u", 1}}).x == 1100);

    CHECK_ERROR(compiled(in_main("float a[2000000000]; c.x = a[int(u)];")), "line 3", "too large");
    CHECK_ERROR(compiled(in_main("float a[9000000], b[9000000]; c.x = float(a == b);")), "line 3", "too large");
    std::string structs = "struct S0 { float a; };", constants = "const float a0 = 1;";
    for (int i = 1; i < 40; ++i) {
        structs += fmt::format("struct S{} {{ S{} a, b; }};", i, i - 1);
        constants += fmt::format("const float a{0}{2} = {{a{1}, a{1}}};", i, i - 1, repeated("[2]", i));
    }
    CHECK_ERROR(compiled(in_main(structs)), "line 3", "more than 4096 members");
    CHECK_ERROR(compiled(in_main(constants)), "line 3", "constants hold more than");
}

TEST_CASE("threads may compile at the same time") {
    const auto words_for = [](size_t i) {
        return compiled(
                   fmt::format("#version {}\nvoid main() {{ gl_FragColor = vec4(sin({}.0)); }}", 110 + i % 3 * 10, i))
            .fragment.value_or(SpirvModule{})
            .words;
    };
    std::vector<std::vector<uint32_t>> words(8);
    std::vector<std::thread> threads;
    threads.reserve(words.size());
    for (size_t i = 0; i < words.size(); ++i) threads.emplace_back([&, i] { words[i] = words_for(i); });
    for (std::thread& thread : threads) thread.join();
    for (size_t i = 0; i < words.size(); ++i) CHECK(words[i] == words_for(i));
}

}  // namespace
}  // namespace tessera::test
