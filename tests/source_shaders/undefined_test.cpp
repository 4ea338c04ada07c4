#include <fmt/format.h>

#include <tessera/core/threads.h>

#include "source_shaders/inspection.h"

namespace tessera::test {
namespace {

/// The code has `caught` in place of its @ in one shader, and `twin` in the other.
struct FaultAndTwin {
    std::string kind;
    int line, count;
    std::string code, caught, twin;

    std::string with(const std::string& part) const { return std::string(code).replace(code.find('@'), 1, part); }
};

void check_twins(const FaultAndTwin& twins, const std::function<Frame(const std::string&)>& frame_of) {
    INFO(twins.with(twins.caught));
    const nlohmann::json found = undefined_in(frame_of(twins.with(twins.caught)));
    const nlohmann::json of_twin = undefined_in(frame_of(twins.with(twins.twin)));
    CHECK_MESSAGE(of_twin.empty(), of_twin.dump());
    CHECK_MESSAGE(found.size() == 1, found.dump());
    if (found.empty()) return;
    CHECK(found[0]["kind"].get<std::string>() == twins.kind);
    CHECK(found[0]["line"].get<int>() == twins.line);
    CHECK(found[0]["count"].get<int>() == twins.count);
}

Frame frame_of_fragment(const std::string& code) {
    const auto program = covering_program(code);
    PropertyValues values;
    for (const PropertyInfo& property : program->properties) {
        const int levels = property.name == "with_mips" ? 3 : 1;
        if (!is_image(property.type)) continue;
        values[property.name] = TextureBinding{make_image({.width = 4, .height = 4, .levels = levels})};
    }
    return covered_frame(program, values);
}

TEST_CASE("a function outside its domain is caught in its line, and just inside it is not") {
    // Of the 8x4 pixels, each column is four.
    const std::tuple<const char*, const char*, int> expressions[] = {
        {"sqrt(x - 2)", "sqrt(x)", 8},
        {"pow(x - 1, 1.5)", "pow(x, 1.5)", 4},
        {"pow(x - 3, 2.0)", "pow(abs(x - 3), 2.0)", 12},
        {"pow(x, y)", "pow(x, y + 1)", 1},
        {"log(x)", "log(x + 1e-9)", 4},
        {"log2(1 - x)", "log2(8 - x)", 28},
        {"inversesqrt(x)", "inversesqrt(x + 1)", 4},
        {"asin(x / 6)", "asin(x / 7)", 4},
        {"acos(-x)", "acos(-x / 7)", 24},
        {"acosh(x)", "acosh(x + 1)", 4},
        {"atanh(x / 7)", "atanh(x / 8)", 4},
        {"atan(y, x)", "atan(y, x + 1)", 1},
        {"normalize(vec2(x, y))[0]", "normalize(vec2(x + 1, y))[0]", 1},
        {"clamp(y, x, 6.0)", "clamp(y, x, 7.0)", 4},
        {"y / x", "(y + 1) / x", 1},
        {"mod(y, x)", "mod(y, x + 1)", 4},
        {"7 / int(x)", "7 / int(x + 1)", 4},
        {"int(x - 1) % 3", "int(x) % 3", 4},
        {"1 << int(x + 25)", "1 << int(x + 24)", 4},
        {"uint(x - 1)", "uint(x - 0.5)", 4},
        {"int(x * 35e7)", "int(x * 30e7)", 4},
        {"bitfieldExtract(int(y), int(x), 26)", "bitfieldExtract(int(y), int(x), 25)", 4}};
    for (const auto& [caught, twin, count] : expressions) {
        check_twins(
            {"outside_domain", 3, count, "void main() {\n float v = float(@);\n color = vec4(v);\n}", caught, twin},
            frame_of_fragment);
    }
}

TEST_CASE("each other kind in a fragment stage has a shader that is caught, and a twin that is not") {
    const FaultAndTwin all[] = {
        {"uninitialised_read", 5, 8, "void main() {\n float v;\n if (x > @) v = 1;\n color = vec4(v);\n}", "1", "-1"},
        {"uninitialised_read", 4, 32,
         "void main() {\n float sum@;\n for (int k = 0; k < 3; ++k) sum += x;\n color = vec4(sum);\n}", "", " = 0"},
        {"uninitialised_read", 4, 32, "void main() {\n vec3 v; v.rg = vec2(x);\n color = v.@;\n}", "rgbb", "rggg"},
        {"uninitialised_read", 3, 32,
         "void f(out vec4 c) {\n c @ vec4(x);\n}\nvoid main() { vec4 c; f(c);\n color = c; }", "+=", "="},
        {"uninitialised_read", 5, 4,
         "void main() {\n float a[100];\n for (int k = @; k < 100; ++k) a[k] = y;\n color = vec4(a[int(x)]);\n}", "1",
         "0"},
        {"uninitialised_read", 2, 32, "void main() { color.rgb = vec3(x); @ }", "", "color.a = 1;"},
        {"index_out_of_range", 4, 8,
         "void main() {\n float a[6] = float[](1, 2, 3, 4, 5, y);\n color = vec4(a[int(x) @]);\n}", "", "% 6"},
        {"index_out_of_range", 4, 4, "void main() {\n vec4 v = vec4(0);\n v[int(x) @] = 1;\n color = v;\n}", "* 4 / 7",
         "* 4 / 8"},
        {"index_out_of_range", 4, 4,
         "layout(binding = 0) uniform U { vec4 u[@]; };\nvoid main() {\n color = u[int(x)];\n}", "7", "8"},
        {"index_out_of_range", 4, 16,
         "layout(binding = 0) uniform sampler2D t;\nvoid main() {\n color = texelFetch(t, ivec2(x @, y), 0);\n}", "",
         "/ 2"},
        {"reversed_smoothstep", 3, 32, "void main() {\n color = vec4(smoothstep(@, x));\n}", "5.0, 1.0", "1.0, 5.0"},
        {"reversed_smoothstep", 3, 4, "void main() {\n color = vec4(smoothstep(x, @, y));\n}", "7.0", "7.5"},
        {"divergent_derivative", 4, 4, "void main() { color = vec4(0);\n if (x < @)\n  color.r = dFdx(x * y);\n}", "3",
         "4"},
        {"divergent_derivative", 4, 4, "void main() {\n if (x < @) discard;\n color = vec4(fwidth(y));\n}", "1", "2"},
        {"divergent_derivative", 4, 4,
         "layout(binding = 0) uniform sampler2D with_mips; layout(binding = 1) uniform sampler2D without;\n"
         "void main() { color = vec4(0);\n if (x < 3) color = texture(@, vec2(x, y));\n}",
         "with_mips", "without"},
        {"large_sine", 3, 28, "void main() {\n color = vec4(sin(x * @));\n}", "1e5", "40"},
        {"magnified_sine", 4, 32, "void main() {\n float s = sin(x);\n color = vec4(fract(s * @));\n}", "43758.5453",
         "4.0"}};
    for (const FaultAndTwin& twins : all) check_twins(twins, frame_of_fragment);
}

TEST_CASE("only what reaches an output counts, through data or through control") {
    const std::string start = "void main() { color = vec4(0);\n float bad = sqrt(x - 2);\n";
    const std::pair<const char*, const char*> uses[] = {
        {"color.r = bad;", "color.r = x;"},
        {"color.r = x < 3 ? bad : 0;", "color.r = x < 2 ? 0 : bad;"},
        {"color.r = mix(0.0, bad, x < 3);", "color.r = mix(0.0, bad, x > 1);"},
        {"color.r = bad * step(2, x);", "color.r = bad; color.r = 1;"},
        {"color.r = bad; if (x > 5) discard;", "color.r = bad; if (x < 2) discard;"},
        {"if (bad > 100) color.r = 1;", "float unused = 0; if (bad > 100) unused = 1; if (y > 1) color.r = 1;"},
        {"if (bad > 100) discard;", "if (x > 1 && bad > 100) discard;"},
        {"if (!(bad > 100)) discard;", "if (x < 2 || bad > 100) discard;"},
        {"if (bad > 100) return; color.r = 1;", "color.r = 1; if (bad > 100) return;"},
        {"for (int k = 0; k < bad; ++k) color.r += 1;",
         "float n = 0; if (bad > 0) { for (int k = 0; k < bad; ++k) n += 1; } if (y > 1) color.r = 1;"},
        {"for (int k = 0; k < 4; ++k) { if (bad > 1) continue; color.r += 1; }",
         "float n = 0; for (int k = 0; k < y; ++k) { if (bad > 1) { if (y > 2) continue; n += 1; } } if (y > 1) "
         "color.r = 1;"},
        {"gl_FragDepth = bad;", "gl_FragDepth = bad; if (x < 2) discard;"}};
    for (const auto& [reaches, thrown_away] : uses)
        check_twins({"outside_domain", 3, 8, start + "@\n}", reaches, thrown_away}, frame_of_fragment);
    // A factor of 0 leaves a NaN as it is, but nothing of a finite number.
    check_twins({"large_sine", 2, 4, "void main() { color = vec4(sin(x + 1e6) * step(@, x)); }", "7", "8"},
                frame_of_fragment);
}

TEST_CASE("a helper lane counts only through a derivative") {
    const auto frame_of = [](const std::string& code) {
        Canvas canvas({8, 4});
        canvas.list.record(command::SetScissor{{1, 0, 7, 4}});
        canvas.draw(full_screen(), two_sided(), covering_program(code));
        return Frame{canvas.list, canvas.color};
    };
    check_twins(
        {"outside_domain", 2, 4, "void main() { float v = sqrt(x - 1);\n color = vec4(v, dFdx(@), 0, 1); }", "v", "x"},
        frame_of);
}

TEST_CASE("what is hidden, painted over or masked counts only where it is left") {
    const auto bad = covering_program("void main() { color = vec4(0, 0, 0, sqrt(x - 2)); }");
    const auto count = [&](int samples, const std::function<void(Canvas&)>& draw) {
        Canvas canvas({8, 4}, Format::rgba16f, samples);
        draw(canvas);
        const nlohmann::json found = undefined_in({canvas.list, canvas.color});
        return found.empty() ? 0 : found[0]["count"].get<int>();
    };
    // The covering stage draws at a depth of 0 or 1/2, which this ignores.
    RenderState far = two_sided(), masked = two_sided();
    far.depth_write = false;
    masked.targets[0].write_mask = 0b0111;
    for (const int samples : {1, 4}) {
        const auto cover_column = [](Canvas& canvas, const RenderState& state) {
            canvas.list.record(command::SetScissor{{0, 0, 1, 4}});
            canvas.draw(full_screen(0), state);
            canvas.list.record(command::SetScissor{{0, 0, 8, 4}});
        };
        RenderState behind = two_sided();
        behind.depth_test = Compare::less;
        CHECK(count(samples, [&](Canvas& it) { it.draw(full_screen(), far, bad); }) == 8);
        CHECK(count(samples, [&](Canvas& it) { it.draw(full_screen(), masked, bad); }) == 0);
        CHECK(count(samples, [&](Canvas& it) {
                  cover_column(it, two_sided());
                  it.draw(full_screen(), behind, bad);
              }) == 4);
        for (const bool blends : {false, true}) {
            CHECK(count(samples, [&](Canvas& it) {
                      it.draw(full_screen(), far, bad);
                      cover_column(it, two_sided(blends ? summing : Blend{}));
                  }) == (blends ? 8 : 4));
        }
    }
}

TEST_CASE("a kernel's races, ranges and shared variables are caught") {
    const FaultAndTwin all[] = {
        {"data_race", 4, 32, "shared uint s[32]; void main() {\n s[i] = i; @\n data[g] = s[31 - i];\n}", "",
         "barrier();"},
        // The write that it races with comes later.
        {"data_race", 3, 32,
         "shared uint s[32]; void main() { s[i] = i; barrier();\n uint v = s[31 - i]; @\n s[i] = 0; data[g] = v;\n}",
         "", "barrier();"},
        {"data_race", 4, 32,
         "shared uint s[32]; void main() {\n s[i] = i; if (data[63] @ 0) barrier();\n data[g] = s[31 - i];\n}",
         "!=", "=="},
        {"data_race", 3, 32, "shared uint s[32]; void main() { s[i] = i;\n uint v = s[31 - i]; data[g] = @;\n}", "v",
         "i < 99 ? i : v"},
        {"data_race", 3, 32, "void main() {\n data[0] = @;\n}", "i", "7"},
        {"data_race", 3, 32, "void main() { atomicAdd(data[32], 1); @\n data[g] = data[32];\n}", "", "barrier();"},
        {"uninitialised_read", 4, 16,
         "shared uint s[32]; void main() {\n if (i < @) s[i] = i; barrier();\n data[g] = s[31 - i];\n}", "16", "32"},
        {"uninitialised_read", 3, 32,
         "shared uint s; void main() { @ barrier();\n atomicAdd(s, 1); barrier();\n data[g] = s;\n}", "",
         "if (i == 0) s = 0;"},
        {"index_out_of_range", 3, 1, "void main() {\n data[g + @] = 1;\n}", "33", "32"},
        {"index_out_of_range", 3, 2, "void main() {\n data[g] = data[g + @];\n}", "34", "32"}};
    for (const FaultAndTwin& twins : all)
        check_twins(twins, [](const std::string& code) { return kernel_frame(code); });

    // No barrier reaches across groups.
    check_twins({"data_race", 3, 2, "void main() { barrier();\n if (i == 0) data[@] = g;\n}", "0", "g"},
                [](const std::string& code) { return kernel_frame(code, 2); });
    check_twins({"data_race", 3, 31,
                 "layout(binding = 1, r32f) uniform image2D p; void main() { data[g] = 0;\n"
                 " vec4 v = imageLoad(p, ivec2(i @, 0));\n imageStore(p, ivec2(i, 0), v + 1);\n}",
                 "+ 1", ""},
                [](const std::string& code) {
                    return kernel_frame(code, 1, {{"p", TextureBinding{make_image({Format::r32f, 64, 1})}}});
                });
}

TEST_CASE("a vertex counts once, and only by the outputs that the next stage reads") {
    const auto frame_of = [](const std::string& code) {
        Canvas canvas({8, 4});
        const char* const vertex = R"(#version 450
            in vec4 position; out float bad, good;
            void main() { gl_Position = position; good = 1; bad = log(position.x); })";
        canvas.draw(full_screen(), two_sided(),
                    make_program(compile_glsl({.vertex = {{"test.vert", vertex}}, .fragment = {{"test.frag", code}}})),
                    {}, 3);
        return Frame{canvas.list, canvas.color};
    };
    check_twins({"outside_domain", 3, 6, "#version 450\nin float bad, good; out vec4 c; void main() { c = vec4(@); }",
                 "bad", "good"},
                frame_of);
}

TEST_CASE("any number of causes are all found, alike on any number of threads, and the image stays as it is") {
    constexpr int causes = 40;
    std::string code = "void main() { color = vec4(0);";
    for (int k = 1; k <= causes; ++k) code += fmt::format("\n color.r += max(sqrt(x + 8 * y - {}), 0);", k);
    Canvas canvas({8, 160});
    canvas.draw(full_screen(), two_sided(), covering_program(code + "}"));
    const Pixels plain = canvas.run();
    std::vector<nlohmann::json> found;
    for (const int threads : {1, 3})
        with_threads(threads, [&] { found.push_back(undefined_in({canvas.list, canvas.color})); });
    CHECK(found[0] == found[1]);
    CHECK(Pixels(*canvas.color).differences(plain) == 0);
    REQUIRE(found[0].size() == causes);
    for (int k = 1; k <= causes; ++k) {
        const nlohmann::json& finding = found[0][k - 1];
        CHECK((finding["line"] == k + 2 && finding["count"] == k && finding["pixel"] == nlohmann::json{0, 0}));
    }
}

}  // namespace
}  // namespace tessera::test
