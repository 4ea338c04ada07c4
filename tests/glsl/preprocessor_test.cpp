#include <fmt/core.h>

#include "glsl/glsl_support.h"

namespace tessera::test {
namespace {

float number_after(const std::string& directives, const std::string& expression) {
    return color_of(
               fmt::format("#version 330\n{}\nout vec4 c; void main() {{ c = vec4({}); }}", directives, expression))
        .x;
}

TEST_CASE("macros are replaced as C's are") {
    CHECK(number_after("#define SQUARE(x) ((x) * (x))", "SQUARE(SQUARE(1 + 2))") == 81);
    CHECK(number_after("#define F (2)\n#define G(a, b) a - b", "G(max(F, 7), F)") == 5);
    CHECK(number_after("#define CALL(f) f(4)\n#define TWICE(x) 2 * x", "CALL(TWICE)") == 8);
    CHECK(number_after("#define ALIAS TWICE\n#define TWICE(x) 2 * x", "ALIAS\n(5)") == 10);
    CHECK(number_after("const int n = 3;\n#define n (n + 1)\n#define SAME(x) x", "SAME(SAME(n))") == 4);
    CHECK(number_after("#define JOIN(a, b, c) a ## b ## c\n#define X 9\n#define X1 6", "JOIN(X, , 1) + JOIN(, 1, 2)") ==
          18);
    CHECK(number_after("#define NONE() 3\n#define MINUS -", "NONE() MINUS-1") == 4);
    CHECK(number_after("#define A 1\n#undef A\n#define A 1 + \\\n 2\n#define A 1 + 2", "A") == 3);
    CHECK(number_after("", "__LINE__ * 1000 + __VERSION__") == 3330);
    CHECK(number_after("#line 40 2", "__LINE__ + __FILE__") == 42);
}

TEST_CASE("conditions choose one branch, and the others may hold anything") {
    const auto holds = [](const std::string& condition) {
        return number_after("#define TWO 2\n#if " + condition + "\n#define R 1\n#else\n#define R 0\n#endif", "R") == 1;
    };
    for (const char* truth : {"1 + TWO * 3 == 7", "defined TWO && !defined(THREE)", "UNKNOWN == 0", "-8 >> 1 == -4",
                              "0x10 == 020", "1 || 1 / 0", "(7 & ~TWO ^ 1) == 4", "7 - 2 - 1 == 4", "GL_core_profile"})
        CHECK_MESSAGE(holds(truth), truth);
    CHECK(!holds("defined GL_ES || defined GL_ARB_gpu_shader_fp64"));
    CHECK(number_after("#if 0\n#if (\n#error don't\n#else\n@\n#endif\n#elif 1\n#define R 5\n#elif 1 / 0\n#endif",
                       "R") == 5);
}

TEST_CASE("a mistaken directive is an error in its line") {
    CHECK_ERROR(compiled("\n#if 1\nvoid main() {}"), "test.frag: line 2", "no #endif");
    CHECK_ERROR(compiled("\n\n#endif"), "line 3", "no #if");
    CHECK_ERROR(compiled("#if 1 +\n#endif"), "line 1", "ends early");
    CHECK_ERROR(compiled("#if 1 % 0\n#endif"), "divides by zero");
    CHECK_ERROR(compiled("#error needs  FOG"), "#error needs FOG");
    CHECK_ERROR(compiled("#define A 1\n#define A 2"), "line 2", "already defined");
    CHECK_ERROR(compiled("#define F(a) a\nF(1, 2)"), "line 2", "takes 1 arguments");
    CHECK_ERROR(compiled("#inclde \"a\""), "no directive #inclde");
    CHECK_ERROR(compiled("float x;\n#version 330"), "line 2", "#version must come before");
    CHECK_ERROR(compiled("#version 300"), "300 es");
    CHECK_ERROR(compiled("\n/* open"), "line 2", "never closed");
}

TEST_CASE("defines reach the source") {
    GlslShader shader = fragment_shader("void main() {\n#ifdef FLAG\ngl_FragColor = vec4(HALF(SIZE));\n#endif\n}");
    shader.defines = {{"FLAG", ""}, {"SIZE", "3.0"}, {"HALF(x)", "x / 2.0"}};
    CHECK(draw(shader)(0, 0) == Vec4f(1.5f));
    shader.defines = {{"3D", "1"}};
    CHECK_ERROR(compile_glsl(shader), "3D", "not a name");
}

TEST_CASE("a file gives the same module however it was saved") {
    const std::string text = "// Grüße\n#version 330\n#define A 1 + \\\n  2\nout vec4 c;\nvoid main() { c = vec4(A); }";
    const auto with = [&](char original, const std::string& replacement) {
        std::string result;
        for (const char c : text) result += c == original ? replacement : std::string(1, c);
        return result;
    };
    const std::vector<uint32_t> words = compiled(text).fragment.value_or(SpirvModule{}).words;
    for (const std::string& variant : {"\xEF\xBB\xBF" + text, with('\n', "\r\n"), with('\n', "\r"), with(' ', "\t"),
                                       with(' ', "\xC2\xA0"), text + "\n\n// no line ending"})
        CHECK(compiled(variant).fragment.value_or(SpirvModule{}).words == words);
    CHECK_ERROR(compiled(std::string("\xFF\xFEv\0o\0", 6)), "test.frag", "UTF-16");
    CHECK_ERROR(compiled("\nfloat x = 1.0 \xE2\x88\x92 2.0;"), "line 2", "ASCII");
}

TEST_CASE("includes are found beside the file that has them, and then in the include paths") {
    const ScratchFolder folder;
    std::filesystem::create_directories(folder / "lib/deep");
    folder.write("near.glsl", "\xEF\xBB\xBF#pragma once\r\nconst float near = 1.0;");
    folder.write("lib/near.glsl", "#error the wrong one");
    folder.write("lib/far.glsl",
                 "#ifndef FAR\n#define FAR\n#include \"deep\\last.glsl\"\nconst float far = 2.0;\n#endif\n");
    folder.write("lib/deep/last.glsl",
                 "#include \"../far.glsl\"\n#include \"../../near.glsl\"\nconst float last = 3.0;");
    const auto main = folder.write("main.frag", R"(#include "near.glsl"
        #include <far.glsl>
        #include "/far.glsl"
        #if 0
        #include "missing.glsl"
        #endif
        void main() { gl_FragColor = vec4(near, far, last, __LINE__); })");
    CHECK(draw({.fragment = {{main}}, .include_paths = {folder / "lib"}})(0, 0) == Vec4f{1, 2, 3, 7});
    CHECK_ERROR(compile_glsl({.fragment = {{main}}}), "main.frag: line 2", "cannot find the include <far.glsl>");
}

TEST_CASE("errors name the include and its line, also those of the running shader") {
    const ScratchFolder folder;
    const auto main = folder.write("main.frag", "\n#include \"part.glsl\"\nvoid main() { gl_FragColor = vec4(f()); }");
    folder.write("part.glsl", "/* two\nlines */ float f() {\n  return missing;\n}");
    CHECK_ERROR(compile_glsl({.fragment = {{main}}}), "part.glsl: line 3", "'missing' : undeclared identifier");
    folder.write("part.glsl",
                 "uniform float u;\nfloat f() {\n  float x = 0.0;\n  while (x >= u) x = 1.0 - x;\n  return x;\n}");
    CHECK_ERROR(draw({.fragment = {{main}}}), "part.glsl", "4");
}

TEST_CASE("includes and macros that grow without bound are refused") {
    const ScratchFolder folder;
    folder.write("b.glsl", "\n#include \"a.glsl\"");
    CHECK_ERROR(compile_glsl({.fragment = {{folder.write("a.glsl", "#include \"b.glsl\"")}}}), "a.glsl: line 1",
                "cycle", "b.glsl leads back");

    folder.write("30", "");
    for (int i = 0; i < 30; ++i) folder.write(std::to_string(i), repeated(fmt::format("#include \"{}\"\n", i + 1), 2));
    CHECK_ERROR(compile_glsl({.fragment = {{folder / "0"}}}), "more than 16384 includes");

    std::string doubling = "#version 330\n#define M0\n";
    for (int i = 1; i <= 60; ++i) doubling += fmt::format("#define M{} M{} M{}\n", i, i - 1, i - 1);
    CHECK_ERROR(compiled(doubling + "M60"), "line 63", "macros grow");
    CHECK_ERROR(compiled("#version 330\n#define P(x) x ## x\n#define D(x) P(x)\n" + repeated("D(", 60) + "a" +
                         repeated(")", 60)),
                "macros grow");
    CHECK_ERROR(compiled("#version 330\n#define F(x) x\n" + repeated("F(", 300) + "1" + repeated(")", 300)),
                "nest more than");
    CHECK_ERROR(compiled("#define K " + repeated("; ", 1000) + "\n" + repeated("K ", 600)), "line 2",
                "more than 524288 tokens");
    CHECK_ERROR(compiled("float " + repeated("a", 2000) + ";"), "more than 1024 characters");
    CHECK_ERROR(compiled("#if " + repeated("(", 5000)), "nests more than");
}

}  // namespace
}  // namespace tessera::test
