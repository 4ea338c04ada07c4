// HLSL files in scenes.
#include "source_shaders/source_scenes.h"

namespace tessera::test {
namespace {

TEST_CASE("an HLSL material draws what the functor that it mirrors does") {
    Project project;
    project.write("Common/Maps.hlsl", "\xEF\xBB\xBFTexture2D picture;\r\nSamplerState sampler_picture;\r\n");
    project.write("unlit.hlsl", R"(
        #include "common\maps.hlsl"
        cbuffer Object { float4x4 object_to_clip; };
        struct Varyings { float4 at : SV_Position; float2 uv : TEXCOORD0; };
        Varyings vertex(float3 at : POSITION, float2 uv : UV_SEMANTIC) { Varyings o = {mul(object_to_clip, float4(at, 1)), uv}; return o; }
        float4 main(Varyings i) : SV_Target { return picture.Sample(sampler_picture, i.uv); })");
    const auto with = [&](const std::string& material, const std::string& semantic = "TEXCOORD",
                          const std::string& inputs = "{}") {
        return project.draw(R"({"size": [48, 36], "camera": {"position": [1, 1.5, 3], "look_at": [0, 0, 0]},
            "textures": {"noise": {"generate": {"type": "noise", "size": 16}}},
            "shaders": {"twin": {"vertex": {"file": "unlit.hlsl", "entry": "vertex"}, "fragment": "unlit.hlsl"}},
            "objects": [{"mesh": "cube", "material": "m", "rotation": [10, 20, 30]}]})",
                            {"/materials/m=" + material, "/shaders/twin/defines/UV_SEMANTIC=" + semantic,
                             "/shaders/twin/inputs=" + inputs});
    };
    const Pixels expected = with(R"({"shader": "unlit", "properties": {"main_tex": "noise"}})");
    const std::string twin = R"({"shader": "twin", "properties": {"picture": "noise"}})";
    for (const Pixels& drawn :
         {with(twin), with(twin, "TEXCOORD5", R"({"TexCoord5": "uv"})"), with(twin, "COLOR", R"({"1": "uv"})")})
        CHECK(drawn.count([&](int x, int y) { return distance(drawn(x, y), expected(x, y)) > 0.02; }) <= 2);
    CHECK(project.warnings.empty());
    CHECK_ERROR(with(twin, "TEXCOORD", R"({"TEXCOORD1": "uv"})"), "vertex input", "TEXCOORD1");
}

TEST_CASE("a sampler's name says how it samples") {
    Project project;
    const auto sampled_by = [&](const std::string& sampler) {
        project.write("cover.hlsl", "Texture2D<float> _Ramp, _Other; SamplerState " + sampler +
                                        ";\n"
                                        "float4 main(float2 uv : TEXCOORD0) : SV_Target { return _Ramp.Sample(" +
                                        sampler + ", float2(1.125, uv.y)); }");
        return project
            .draw(R"({"size": [2, 1], "output": "out",
            "targets": {"out": {"format": "rgba32f"}, "ramp": {"format": "r32f", "filter": "point", "wrap": "clamp"},
                        "other": {"format": "r32f", "filter": "bilinear", "wrap": "repeat"}},
            "commands": [{"op": "blit", "dest": "ramp", "material": "ramp"}, {"op": "blit", "dest": "other", "material": "ramp"},
                         {"op": "blit", "dest": "out", "material": "m"}],
            "materials": {"ramp": {"shader": {"fragment": {"source": "float main(float4 at : SV_Position) : SV_Target { return at.x * 8 - 4; }", "language": "hlsl"}}},
                          "m": {"shader": {"fragment": "cover.hlsl"}, "properties": {"_Ramp": "ramp", "_Other": "other"}}}})")(
                0, 0)
            .x;
    };
    // The texels are 0 and 8, and the sample lies a quarter of a texel past the second's edge.
    CHECK(sampled_by("any_other") == 8);
    CHECK(sampled_by("sampler_Ramp") == 8);
    CHECK(sampled_by("sampler_Other") == 2);
    CHECK(sampled_by("my_point_repeat_sampler") == 0);
    CHECK(sampled_by("sampler_LinearRepeat") == 2);
    CHECK(sampled_by("s_linear_clampV_repeatU") == 2);
    CHECK(sampled_by("s_trilinear_repeatV_mirrorU") == 8);
}

}  // namespace
}  // namespace tessera::test
