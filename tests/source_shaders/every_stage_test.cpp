// The frame debugger in HLSL, and in the stages between the vertex stage and the rasterizer.
#include "source_shaders/inspection.h"
#include "source_shaders/source_scenes.h"

namespace tessera::test {
namespace {

std::string with(std::string code, const std::string& part) { return code.replace(code.find('@'), 1, part); }

/// The kind, stage, line and count of each finding.
nlohmann::json findings_in(const Frame& frame) {
    nlohmann::json all = nlohmann::json::array();
    for (const nlohmann::json& it : undefined_in(frame))
        all.push_back({it["kind"], it["stage"], it["line"], it["count"]});
    return all;
}

/// `body` starts in line 4, has the pixel's column `x` of 8, and returns a float.
Frame hlsl_frame(const std::string& body, const std::vector<std::string>& overrides = {}) {
    Project project;
    project.write(
        "test.hlsl",
        R"(float4 vs(uint id : SV_VertexID) : SV_Position { return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0.5, 1); }
        struct Pair { half low; float high; };
        float body(float x) {
        )" + body +
            "\n}\nfloat4 ps(float4 at : SV_Position) : SV_Target { return body(floor(at.x)); }");
    return Renderer().record(
        project.load(R"({"size": [8, 2], "targets": {"out": {"format": "rgba32f"}}, "output": "out",
        "commands": [{"op": "set_render_target", "colors": ["out"]}, {"op": "draw_procedural", "vertex_count": 3, "material": {
            "state": {"cull": "none"},
            "shader": {"vertex": {"file": "test.hlsl", "entry": "vs"}, "fragment": {"file": "test.hlsl", "entry": "ps"}}}}]})",
                     overrides));
}

TEST_CASE("HLSL is caught in its lines, and its twins are not") {
    const std::tuple<const char*, const char*, const char*, nlohmann::json> cases[] = {
        {"float v;\n if (x > @) v = 1;\n return v;", "0", "-1", {"uninitialised_read", "fragment", 6, 2}},
        {"float a[7] = {1, 2, 3, 4, 5, 6, x};\n return a[(int)x @];",
         "",
         "% 7",
         {"index_out_of_range", "fragment", 5, 2}},
        {"return pow(x - @, 1.5);", "2", "0", {"outside_domain", "fragment", 4, 4}},
        {"return rsqrt(x + @);", "0", "1", {"outside_domain", "fragment", 4, 2}},
        {"return smoothstep(@, x);", "5, 1", "1, 5", {"reversed_smoothstep", "fragment", 4, 16}},
        {"if (x < 1) @;\n return ddx(x * x);", "return 0", "discard", {"divergent_derivative", "fragment", 5, 2}},
        {"return frac(sin(x) * @);", "43758.5453", "2", {"magnified_sine", "fragment", 4, 16}},
        {"return cos(x * @);", "1e6", "10", {"large_sine", "fragment", 4, 14}}};
    for (const auto& [code, caught, twin, expected] : cases) {
        CHECK(findings_in(hlsl_frame(with(code, caught))) == nlohmann::json::array({expected}));
        CHECK(findings_in(hlsl_frame(with(code, twin))) == nlohmann::json::array());
    }
    CHECK(findings_in(hlsl_frame("return (int(x) - 4) % 3 + (1 << int(x + 30));")) == nlohmann::json::array());
}

TEST_CASE("HLSL is traced by its names, and rounds half and fixed on request") {
    const std::string body =
        "half h = 2048 + x;\n fixed f = h * 40;\n Pair p = {x / 10, x / 10};\n return h + f + p.high;";
    const auto trace = [&](const char* precision) {
        return inspection_of(hlsl_frame(body, {precision}),
                             {.pixel = {{1, 0}}, .traces_lines = true})["history"][0]["trace"];
    };
    const auto written = [](const nlohmann::json& lines) {
        nlohmann::json all = nlohmann::json::object();
        for (const nlohmann::json& line : lines) all.update(line.value("wrote", nlohmann::json::object()));
        return nlohmann::json{all["h"], all["f"], all["p.low"], all["p.high"]};
    };
    CHECK(written(trace("/precision=full")) == nlohmann::json{2049, 81960, 0.1, 0.1});
    CHECK(written(trace("/precision=half")) == nlohmann::json{2048, "inf", 0.099975586, 0.1});
}

/// Two patches, each with three invocations of the control stage, three vertices, and one triangle.
Frame staged_frame(const std::string& control, const std::string& evaluation, const std::string& geometry) {
    const auto source = [](const char* file, const std::string& text) {
        return std::vector<GlslSource>{{file, "#version 450\n" + text}};
    };
    const auto program = make_program(compile_glsl(
        {.vertex =
             source("a.vert", "void main() { gl_Position = vec4(gl_VertexID % 3 == 1, gl_VertexID % 3 == 2, 0, 1); }"),
         .tess_control =
             source("a.tesc", R"(layout(vertices = 3) out; out float mark[]; patch out float sum; void main() {
             gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
             if (gl_InvocationID == 0) { gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = gl_TessLevelInner[0] = 1; }
             )" + control + "}"),
         .tess_evaluation =
             source("a.tese", R"(layout(triangles) in; in float mark[]; patch in float sum; out float v; void main() {
             gl_Position = gl_in[1].gl_Position * gl_TessCoord.y + gl_in[2].gl_Position * gl_TessCoord.z + vec4(0, 0, 0, gl_TessCoord.x);
             v = mark[0] + mark[2] + sum + )" +
                                  evaluation + "; }"),
         .geometry = source(
             "a.geom", R"(layout(triangles) in; layout(triangle_strip, max_vertices = 3) out; in float v[]; out float w;
             void main() { for (int k = 0; k < 3; ++k) { gl_Position = gl_in[k].gl_Position;
                 )" + geometry +
                           " } }"),
         .fragment = source("a.frag", "in float w; out vec4 color; void main() { color = vec4(w); }")}));
    Canvas canvas({8, 8});
    canvas.list.record(command::Draw{canvas.list.add(program), canvas.list.add(two_sided()), {}, patches_of(3), {6}});
    return {canvas.list, canvas.color};
}

TEST_CASE("the tessellation and geometry stages are examined and traced") {
    const std::string control = "mark[gl_InvocationID] = gl_InvocationID; @ if (gl_InvocationID == 0) sum = mark[1];",
                      sound = with(control, "barrier();"), emit = "w = v[k]; EmitVertex();";
    const auto only = [](const nlohmann::json& finding) { return nlohmann::json::array({finding}); };
    CHECK(findings_in(staged_frame(sound, "0", emit)) == nlohmann::json::array());
    CHECK(findings_in(staged_frame(with(control, ""), "0", emit)) == only({"data_race", "tess_control", 5, 2}));
    CHECK(findings_in(staged_frame("mark[gl_InvocationID] = 1; if (gl_PrimitiveID == 0) sum = 1;", "0", emit)) ==
          only({"uninitialised_read", "tess_control", 5, 1}));
    CHECK(findings_in(staged_frame(sound, "log(gl_TessCoord.x)", emit)) ==
          only({"outside_domain", "tess_evaluation", 4, 4}));
    CHECK(findings_in(staged_frame(sound, "0", "w = sqrt(k - 1.0); EmitVertex();")) ==
          only({"outside_domain", "geometry", 4, 2}));
    CHECK(findings_in(staged_frame(sound, "0", "w = sqrt(k - 1.0); if (k > 0) EmitVertex();")) ==
          nlohmann::json::array());
    CHECK(findings_in(staged_frame(sound, "0", "if (k > 0) w = 1; EmitVertex();")) ==
          only({"uninitialised_read", "geometry", 4, 2}));

    std::map<std::string, int> traced;
    const nlohmann::json traces = inspection_of(staged_frame(sound, "0", emit), {.primitive = 1})["traces"];
    for (const nlohmann::json& trace : traces) ++traced[trace["stage"]];
    CHECK(nlohmann::json(traced) == nlohmann::json{{"tess_control", 3}, {"tess_evaluation", 3}, {"geometry", 1}});
    CHECK(traces[0]["trace"].back()["wrote"]["sum"] == 1);
}

}  // namespace
}  // namespace tessera::test
