// HLSL's stages, and the semantics that link them.
#include <set>

#include <spirv/unified1/spirv.hpp>

#include "hlsl/hlsl_support.h"

namespace tessera::test {
namespace {

TEST_CASE("HLSL's stages are linked by semantic, whatever the order, case and size") {
    const Pixels pixels = draw(program_of(pixel_shader(R"(
        struct Out { float4 at : POSITION; float4 a : TEXCOORD1; int b : Foo; float2x2 m : TEXCOORD2; };
        Out vertex(float4 at : POSITION) { Out o = {at * 2, 1, 2, 3, 4, 5, 6, 7, 8, 9}; return o; }
        float4 main(int b : FOO0, float2 column : texcoord3, float2 a : TEXCOORD1, float unread : COLOR, float4 at : SV_Position) : COLOR {
            return float4(b + a.y, column.x * 10 + column.y, at.x, at.w);
        })")));
    CHECK(distance(pixels(2, 1), Vec4f{7, 79, 2.5f, 2}) < 1e-4);
}

TEST_CASE("HLSL's old pixel semantics and clip") {
    const Pixels pixels =
        draw(program_of(pixel_shader("float4 main(float2 at : VPOS, float side : VFACE) : COLOR { clip(float2(1, 2 - "
                                     "at.x)); return float4(at, side, ddy(at.y)); }")));
    CHECK(pixels(1, 1) == Vec4f{1.5f, 1.5f, 1, 1});
    CHECK(pixels(2, 1) == Vec4f(0));
}

TEST_CASE("an HLSL stage's second target is also a blend's second colour") {
    const auto target = std::make_shared<Image>(ImageDesc{Format::rgba32f, 1, 1});
    RenderState state;
    state.set_blend({{BlendFactor::src1_color, BlendFactor::zero}});
    const auto program = program_of(pixel_shader(R"(
        float4 vertex(uint id : SV_VertexID) : SV_Position { return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1); }
        float4 main(out float4 factor : SV_Target1) : SV_Target0 { factor = float4(1, 0.5, 0.25, 0); return 4; })"));
    CommandList list;
    list.record(command::SetTargets{.colors = {Attachment{list.add(target)}}});
    list.record(command::Draw{.constants = list.add(program), .state = list.add(state), .range = {3}});
    Device().run(list);
    CHECK(Pixels(*target)(0, 0) == Vec4f{4, 2, 1, 4});
}

constexpr const char* passing_stages = R"(
    struct Point { float4 at : SV_Position; float shade : SHADE; };
    Point vertex(float4 at : POSITION, uint id : SV_VertexID) { Point p = {at, id + 1}; return p; }
    float4 main(Point p) : SV_Target { return p.shade; })";

TEST_CASE("an HLSL geometry stage makes primitives") {
    HlslShader shader = pixel_shader(passing_stages + std::string(R"(
        void add(inout TriangleStream<Point> stream, float x, float y, float shade) { Point p = {x, y, 0, 1, shade}; stream.Append(p); }
        [maxvertexcount(4)] [instance(2)]
        void geometry(triangle Point corners[3], uint half_of_image : SV_GSInstanceID, inout TriangleStream<Point> stream) {
            for (int i = 0; i < 4; ++i) add(stream, half_of_image - 1.0 + i % 2, i / 2 * 2 - 1, corners[half_of_image + 1].shade);
        })"));
    shader.geometry = {shader.pixel->source, "geometry"};
    const Pixels pixels = draw(program_of(shader));
    CHECK(distance(pixels(0, 0), Vec4f(2)) < 1e-5);
    CHECK(distance(pixels(3, 1), Vec4f(3)) < 1e-5);
}

TEST_CASE("HLSL's hull and domain stages keep a patch's winding, and pass its constants on") {
    HlslShader shader = pixel_shader(passing_stages + std::string(R"(
        struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float sum : SUM; };
        Factors factors(InputPatch<Point, 3> before, OutputPatch<Point, 3> after) {
            Factors f = {2, 3, 4, 5, before[2].shade + after[1].shade};
            return f;
        }
        [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)] [patchconstantfunc("factors")]
        Point hull(InputPatch<Point, 3> patch, uint id : SV_OutputControlPointID) { Point p = patch[id]; p.shade *= 10; return p; }
        [domain("tri")]
        Point domain(Factors f, const OutputPatch<Point, 3> patch, float3 weights : SV_DomainLocation) {
            Point p = {mul(weights, float3x4(patch[0].at, patch[1].at, patch[2].at)), f.sum + 100 * f.inside};
            return p;
        })"));
    shader.hull = {shader.pixel->source, "hull"};
    shader.domain = {shader.pixel->source, "domain"};
    const Pixels pixels = draw(program_of(shader));
    CHECK(pixels.count([&](int x, int y) { return distance(pixels(x, y), Vec4f(523)) < 1e-3; }) == 8);
}

TEST_CASE("HLSL's modules have names, lines and precisions") {
    const std::vector<uint32_t> words =
        compile_hlsl(pixel_shader("float4 main() : SV_Target {\nhalf dim = 1;\nfloat exact = dim;\nreturn exact; }"))
            .fragment->words;
    std::map<std::string, uint32_t> ids;
    std::set<uint32_t> lines, relaxed;
    for (size_t at = 5; at < words.size(); at += words[at] >> spv::WordCountShift) {
        const uint32_t op = words[at] & spv::OpCodeMask;
        if (op == spv::OpName) ids[reinterpret_cast<const char*>(&words[at + 2])] = words[at + 1];
        if (op == spv::OpLine) lines.insert(words[at + 2]);
        if (op == spv::OpDecorate && words[at + 2] == spv::DecorationRelaxedPrecision) relaxed.insert(words[at + 1]);
    }
    CHECK(lines == std::set<uint32_t>{1, 2, 3, 4});
    CHECK(relaxed.contains(ids.at("dim")));
    CHECK(!relaxed.contains(ids.at("exact")));
}

TEST_CASE("a parsed HLSL source lists its structs and functions") {
    const ParsedHlsl source =
        parsed("#define UV half2 uv[2] : TEXCOORD0\nstruct In { UV; };\nvoid surf(In i, inout vector<float, 2> o) {}");
    const HlslVariable member = source.structs().at(0).members.at(0);
    CHECK(member.type + ' ' + member.name + member.array + member.semantic == "half2 uv[2]TEXCOORD0");
    const HlslFunction surf = source.functions().at(0);
    CHECK(surf.place.location == "line 3");
    CHECK(surf.parameters.at(1).type == "vector<float, 2>");
    CHECK(surf.parameters.at(1).modifiers == std::vector<std::string>{"inout"});
    CHECK(find_hlsl_pragmas({{{"a", "#if 0\n#pragma vertex  vert // why\n#endif"}}}).at(0).words ==
          std::vector<std::string>{"vertex", "vert"});
}

}  // namespace
}  // namespace tessera::test
