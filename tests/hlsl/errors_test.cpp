// What the HLSL front end refuses, and how it says so.
#include <fmt/core.h>

#include "hlsl/hlsl_support.h"

namespace tessera::test {
namespace {

TEST_CASE("a mistake in HLSL is named, with its line") {
    struct Mistake {
        const char *declarations, *body, *cause;
    };
    for (const Mistake& mistake : std::initializer_list<Mistake>{
             {"float brightness;", "return brightnes;", "did you mean `brightness`"},
             {"", "float3 v = 0; return v;", "cannot convert `float3` to `float4`"},
             {"", "return float4(1, 2, 3);", "takes 4 numbers, but is given 3"},
             {"", "float2 v = 0; return v.xyzz;", "no components `xyzz`"},
             {"", "float4 v; v.xx = 1; return v;", "twice"},
             {"", "const int k = 1; k++; return k;", "const"},
             {"", "float a[2] = {1, 2}; return a[2];", "outside `float[2]`"},
             {"", "float a[two]; return 0;", "must be a constant"},
             {"", "int a, a; return 0;", "already declared"},
             {"", "if (one.xx) return 1; return 0;", "one number"},
             {"", "if (one) return 1;", "not every path"},
             {"", "return one & 1;", "takes integers"},
             {"", "double d = 1; return d;", "`double` is not supported"},
             {"", "return 1.2.3;", "not a number"},
             {"", "break;", "no loop"},
             {"float f(float2 x) { return 0; } float f(float3 x) { return 1; }", "return f(one.xxxx);", "equally well"},
             {"void f(out float x) { x = 0; }", "f(1); return 0;", "cannot be assigned"},
             {"float f(float x);", "return f(1);", "has no body"},
             {"Texture2D t;", "t[uint2(0, 0)] = 1; return 0;", "can only be read"},
             {"Texture2D t;", "return tex2D(t, 0);", "takes `sampler2D`"},
             {"", "GroupMemoryBarrier(); return 0;", "only in a compute stage"},
             {"", "int local; InterlockedAdd(local, 1); return 0;", "groupshared"},
         }) {
        CAPTURE(std::string(mistake.body));
        CHECK_ERROR(result_of(mistake.declarations, mistake.body), "test.hlsl: line 2", mistake.cause);
    }
    CHECK_ERROR(result_of("float f(); float g() { return f(); } float f() { return g(); }", "return f();"),
                "no recursion");
    CHECK_ERROR(result_of("float later = one;", "return later;"), "line 1", "make it `static`");
    CHECK_ERROR(result_of("struct S { S s; }; S s;", "return s.x;"), "holds itself");
}

TEST_CASE("several mistakes in HLSL are reported at once, without their consequences") {
    CHECK_ERROR(parsed("float a = ;\nvoid f() {\n  int b = 1\n  b = (2;\n}\nfloat c d;"), "line 1: expected a value",
                "line 3: expected `;`", "line 6");
    try {
        result_of("", "\nUnknown u;\nfloat x = u.a;\nx = missing;\nreturn x.xx;");
        FAIL("it compiled");
    } catch (const Error& error) {
        CHECK(std::string(error.what()) ==
              "test.hlsl: line 3: unknown type `Unknown`\ntest.hlsl: line 5: unknown variable `missing`\n"
              "test.hlsl: line 6: cannot convert `float2` to `float4`");
    }
}

TEST_CASE("HLSL stages that do not fit together are refused") {
    const auto program = [](const std::string& text) { return program_of(pixel_shader(text)); };
    const std::string main = "\nfloat4 main() : SV_Target { return 0; }";
    CHECK_ERROR(program("float4 mian() : SV_Target { return 0; }"), "entry point", "mian");
    CHECK_ERROR(program("float4 main(float2 uv) : SV_Target { return 0; }"), "`uv` needs a semantic");
    CHECK_ERROR(program("float4 main(float2 uv : TEXCOORD3) : SV_Target { return uv.x; }"), "uv : TEXCOORD3",
                "no output");
    CHECK_ERROR(program("float4 main() : SV_StencilRef { return 0; }"), "not SV_STENCILREF");
    CHECK_ERROR(program("float4 vertex() : TEXCOORD0 { return 0; }" + main), "needs an output SV_Position");
    CHECK_ERROR(program("sampler2D t; float4 vertex() : POSITION { return tex2D(t, 0); }" + main), "line 1",
                "use tex2Dlod");
    CHECK_ERROR(dispatch("void main() {}", {}), "numthreads");
}

TEST_CASE("HLSL that nests or grows without bound is refused") {
    for (const std::string& body :
         {"return " + repeated("(", 5000), repeated("{", 5000), "return " + repeated("- ", 5000) + "1;",
          "return one" + repeated(" + one", 5000) + ";", repeated("if (one) ", 5000) + ";",
          "float a[] = " + repeated("{", 5000), repeated("struct { ", 5000)})
        CHECK_ERROR(result_of("", body), "nests more than 400 deep");

    std::string structs = "struct S0 {};", calls = "void f0() {}", constants = "static const int k0 = 0;";
    for (int i = 1; i < 1000; ++i) {
        structs += fmt::format("struct S{} {{ S{} a, b; }};", i, i - 1);
        calls += fmt::format("void f{}() {{ f{}(); }}", i, i - 1);
        constants += fmt::format("static const int k{} = k{};", i, i - 1);
    }
    CHECK_ERROR(result_of(structs, "S30 s; return 0;"), "more than 262144 parts");
    CHECK_ERROR(result_of(calls, "f999(); return 0;"), "calls nest more than 64 deep");
    CHECK_ERROR(result_of(constants, "return k999;"), "nests more than 400 deep");
    CHECK_ERROR(result_of("", "float a[65536][65536]; return 0;"), "more than 262144 parts");
    CHECK_ERROR(result_of("", "float a[60000], b[60000];" + repeated("a = b;", 200) + "return 0;"), "too large");
}

}  // namespace
}  // namespace tessera::test
