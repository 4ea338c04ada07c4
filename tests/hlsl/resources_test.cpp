// HLSL's uniforms, textures and buffers.
#include <numeric>
#include <set>

#include "hlsl/hlsl_support.h"

namespace tessera::test {
namespace {

/// Each float is its own index, so a value tells where it was read.
std::shared_ptr<Buffer> counting_buffer() {
    std::vector<float> numbers(64);
    std::iota(numbers.begin(), numbers.end(), 0.0f);
    return std::make_shared<Buffer>(numbers);
}

/// Red is `first` plus the texel's number, row by row.
TextureBinding counting_texture(float first, const Sampler& sampler = Sampler::point(Wrap::repeat)) {
    const auto image = std::make_shared<Image>(ImageDesc{.format = Format::r32f, .width = 2, .height = 2, .levels = 2});
    for (int y = 0; y < 2; ++y) image->write_row(y, std::array{Vec4f(first + 2.0f * y), Vec4f(first + 2.0f * y + 1)});
    generate_mips(*image);
    return {image, sampler};
}

TEST_CASE("a cbuffer is packed as in Direct3D") {
    const auto read = [](const std::string& members, const std::string& values) {
        return result_of("struct S { float x; float2 y; }; cbuffer C { " + members + " };",
                         "return float4(" + values + ");", {{"C", counting_buffer()}});
    };
    CHECK(read("float a; float2 b; float2 c; float d;", "a, b.x, c.x, d") == Vec4f{0, 1, 4, 6});
    CHECK(read("float a; float b[2]; float c; S s; float d;", "b[1], c, s.y.x, d") == Vec4f{8, 9, 13, 15});
    CHECK(read("float2x3 c; row_major float2x3 r;", "c[0][1], c[1][2], r[0][1], r[1][2]") == Vec4f{4, 9, 13, 18});
    CHECK(read("float a : packoffset(c2.y); float2 b : packoffset(c0.z);", "a, b, 0") == Vec4f{9, 2, 3, 0});
    CHECK(read("\n#pragma pack_matrix(row_major)\nfloat2x2 m[2];", "m[two - 1]") == Vec4f{8, 9, 12, 13});
}

TEST_CASE("an HLSL matrix takes the same value however it is stored") {
    Mat4f shift;
    shift.column[3] = {1, 2, 3, 1};
    for (const char* declaration :
         {"float4x4 m;", "cbuffer C { float4x4 m; }", "cbuffer C { row_major float4x4 m; }"}) {
        CAPTURE(declaration);
        const std::shared_ptr<const Program> program = program_of(pixel_shader(
            declaration + std::string("float4 main() : SV_Target { return mul(m, float4(1, 0, 0, 1)); }")));
        CHECK(draw(program, {{"m", shift}})(0, 0) == Vec4f{2, 2, 3, 1});
    }
}

TEST_CASE("both of HLSL's styles sample and measure textures") {
    const PropertyValues values{{"a", counting_texture(10)}, {"b", counting_texture(20)}};
    CHECK(result_of("sampler2D a; sampler b;",
                    "return float4(tex2D(a, float2(0.75, 0.25)).r, tex2Dproj(a, float4(1, 3, 0, 4)).r,"
                    "tex2Dlod(b, float4(0, 0, 0, 1)).r, tex2Dgrad(b, 0.75, 0, 0).r);",
                    values) == Vec4f{11, 12, 21.5f, 23});
    const std::string textures = "Texture2D<float> a, b; SamplerState s;";
    CHECK(result_of(textures,
                    "return float4(a.Sample(s, 0.25, int2(1, 0)), a.SampleLevel(s, 0, 1), b.Load(int3(0, 1, 0)), "
                    "b[uint2(1, 1)]);",
                    values) == Vec4f{11, 11.5f, 22, 23});
    CHECK(result_of(textures, "return a.Gather(s, 0.5);", values) == Vec4f{12, 13, 11, 10});
    CHECK(result_of(textures, "float4 v; a.GetDimensions(1, v.x, v.y, v.z); v.w = b.mips[1][uint2(0, 0)]; return v;",
                    values) == Vec4f{1, 1, 2, 21.5f});
}

TEST_CASE("an HLSL SamplerState that is sampled the old way is a texture") {
    const auto program = program_of(pixel_shader(R"(
        SamplerState map;
        float4 vertex(float4 at : POSITION, out float red : RED) : SV_Position { red = tex2Dlod(map, 0).r; return at; }
        float4 main(nointerpolation float red : RED) : SV_Target { return red; })"));
    CHECK(draw(program, {{"map", counting_texture(10)}})(0, 0) == Vec4f(10));
}

TEST_CASE("HLSL's textures pass through functions, structs and arrays") {
    const PropertyValues values{
        {"maps[0]", counting_texture(10)}, {"maps[1]", counting_texture(20)}, {"lone", counting_texture(30)}};
    CHECK(result_of("Texture2D maps[2], lone; struct Pair { Texture2D map; float scale; };"
                    "float corner(Texture2D map) { return map[uint2(0, 0)].r; }"
                    "Pair pair_of(Texture2D map) { Pair pair = {map, 2}; return pair; }",
                    "float sum = 0; for (int i = 0; i < two; ++i) sum += corner(maps[i]); Pair pair = pair_of(lone);"
                    "return float4(corner(maps[1]), corner(lone), sum, corner(pair.map) * pair.scale);",
                    values) == Vec4f{20, 30, 30, 60});
}

TEST_CASE("a structured buffer is packed tightly") {
    const std::string declarations = "struct S { float3 a; float2x2 m; float b[2]; }; StructuredBuffer<S> items;";
    const PropertyValues values{{"items", counting_buffer()}};
    CHECK(result_of(declarations, "S s = items[1]; return float4(s.a.z, s.m[0], s.b[1]);", values) ==
          Vec4f{11, 12, 14, 17});
    CHECK(result_of(declarations,
                    "uint n, stride; items.GetDimensions(n, stride); return float4(items[two].m[1][two - 1], "
                    "items[99].a.y, n, stride);",
                    values) == Vec4f{24, 0, 7, 36});
}

TEST_CASE("an HLSL kernel shares memory, and writes buffers of each kind") {
    const auto zeros = [](size_t count) { return std::make_shared<Buffer>(4 * count); };
    const auto sums = zeros(2), bytes = zeros(4), odd = zeros(4), odd_count = zeros(1), typed = zeros(4);
    const auto image = std::make_shared<Image>(ImageDesc{Format::rgba32f, 8, 1});
    dispatch(R"(
        RWStructuredBuffer<int> sums; RWByteAddressBuffer bytes; AppendStructuredBuffer<uint> odd; RWBuffer<int2> typed;
        RWTexture2D<float2> image;
        groupshared int sum;
        [numthreads(4, 1, 1)]
        void main(uint3 id : SV_DispatchThreadID, uint group : SV_GroupID, uint index : SV_GroupIndex) {
            if (index == 0) sum = 0;
            GroupMemoryBarrierWithGroupSync();
            InterlockedAdd(sum, id.x);
            GroupMemoryBarrierWithGroupSync();
            if (index == 0) sums[group] = sum;
            if (id.x % 2) odd.Append(id.x);
            bytes.InterlockedMax(12, id.x);
            if (id.x == 5) bytes.Store2(4, uint2(8, 9));
            InterlockedMin(typed[group].y, -(int)id.x);
            image[id.xy] = float2(group, index);
        })",
             {{"sums", sums},
              {"bytes", bytes},
              {"odd", odd},
              {"odd_counter", odd_count},
              {"typed", typed},
              {"image", image}},
             {2, 1, 1});
    CHECK(numbers_in<int>(*sums) == std::vector{6, 22});
    CHECK(numbers_in<int>(*bytes) == std::vector{0, 8, 9, 7});
    CHECK(numbers_in<int>(*odd) == std::vector{1, 3, 5, 7});
    CHECK(numbers_in<int>(*odd_count) == std::vector{4});
    CHECK(numbers_in<int>(*typed) == std::vector{0, -3, 0, -7});
    CHECK(Pixels(*image)(6, 0) == Vec4f{1, 2, 0, 0});
}

TEST_CASE("an HLSL include that the caller finds may be an ordinary file") {
    const ScratchFolder folder;
    folder.write("beside.hlsl", "float found;");
    HlslText file{folder.write("package.hlsl", "#include \"beside.hlsl\"")};
    const ParsedHlsl source({.pieces = {{"a.shader", "#include \"Packages/mine.hlsl\""}},
                             .built_in_include = [&](const std::string&) { return file; }});
    CHECK(source.globals().at(0).name == "found");
}

TEST_CASE("unused HLSL uniforms are properties, unless a built-in include declares them") {
    const ParsedHlsl source(
        {.pieces = {{"a.shader", "#include \"Lib.hlsl\"\n#pragma multi_compile _ A\nfloat own, twice;", 10},
                    {"a.shader", "[numthreads(1, 1, 1)] void main() { result[0] = used + twice; }", 20}},
         .built_in_include = [](const std::string&) {
             return HlslText{"Lib.hlsl",
                             "#pragma once\nRWBuffer<float> result; float twice; cbuffer C { float used, spare; }"};
         }});
    std::set<std::string> names;
    const auto program = program_of({.compute = {{source}}, .blocks = HlslBlocks::none});
    for (const PropertyInfo& property : program->properties) names.insert(property.name);
    CHECK(names == std::set<std::string>{"own", "result", "twice", "used"});
    REQUIRE(source.pragmas().size() == 1);
    CHECK(source.pragmas()[0].words == std::vector<std::string>{"multi_compile", "_", "A"});
    CHECK(source.pragmas()[0].place == Place{"a.shader", "line 11"});
}

}  // namespace
}  // namespace tessera::test
