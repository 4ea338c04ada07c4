// The library's lights, shadows and ambient light, against Tessera's built-in shaders.
#include "unity_library/library_support.h"

namespace tessera::test {
namespace {

constexpr double one_step = 1.01 / 255;

const char* const sun = R"({"type": "directional", "direction": [0.5, -1, -0.3], "intensity": 0.5, "shadows": "soft"})";
const char* const lamps = R"(
    {"type": "point", "position": [-1, 1.5, 1], "range": 6, "color": [1, 0.3, 0.1], "shadows": "hard"},
    {"type": "spot", "position": [2, 3, 0], "direction": [-2, -3, 0], "angle": 50, "range": 20, "color": [0.1, 0.3, 1], "shadows": "soft"},
    {"type": "spot", "position": [0, 3, 2], "direction": [0.3, -3, -1], "angle": 60, "range": 12, "color": [0.1, 0.6, 0.1],
     "cookie": {"generate": {"type": "checker", "cells": 2, "color": [1, 1, 1, 1], "other_color": [1, 1, 1, 0.2]}}})";

/// A white matte cube that floats over a white floor.
Pixels still_life(const std::string& shader, const std::string& lights,
                  const std::vector<std::string>& overrides = {}) {
    return render(
        fmt::format(R"({{"size": [64, 48], "pipeline": {{"hdr": true, "shadow_resolution": 256, "shadow_distance": 12}},
        "camera": {{"position": [0.5, 3, 4], "look_at": [0, 0, 0], "fov": 40}}, "ambient": [0.05, 0.1, 0.15], "lights": [{}],
        "materials": {{"matte": {{"shader": {}}}}},
        "objects": [{{"mesh": "plane", "scale": 8, "material": "matte"}},
                    {{"mesh": "cube", "position": [0, 0.7, 0], "rotation": [0, 30, 0], "scale": 0.7, "material": "matte"}}]}})",
                    lights, shader),
        overrides);
}

const std::string built_in = R"("blinn_phong")";
const std::string all_lights = std::string(sun) + "," + lamps;
const char* const casts_shadows = "\nUsePass \"Legacy Shaders/VertexLit/SHADOWCASTER\"";

std::string surface_of(std::string_view model, std::string_view output, std::string_view body) {
    return fmt::format(
        "CGPROGRAM\n#pragma surface Describe {} fullforwardshadows addshadow\nstruct Input {{ float3 worldPos; }};\n"
        "void Describe(Input at, inout {} o) {{ {} }}\nENDCG",
        model, output, body);
}

TEST_CASE("a Lambert surface is lit, shadowed and fogged as blinn_phong is") {
    const ShaderFile lambert(surface_of("Lambert", "SurfaceOutput", "o.Albedo = 1;"));
    const std::vector<std::vector<std::string>> settings{
        {},
        {"/pipeline/path=deferred"},
        {"/camera={\"position\": [0.5, 3, 4], \"look_at\": [0, 0, 0], \"orthographic_size\": 2}"},
        // Unity measures fog from the near plane.
        {"/camera/near=0.01", R"(/fog={"mode": "exponential_squared", "density": 0.15, "color": [0.3, 0.2, 0.1]})"}};
    for (const auto& overrides : settings) {
        const Pixels expected = still_life(built_in, all_lights, overrides);
        for (const char* conventions : both_conventions)
            CHECK(share_apart(still_life(lambert.json(conventions), all_lights, overrides), expected, one_step) <
                  0.002);
    }
    CHECK(share_apart(still_life(built_in, all_lights), still_life(built_in, all_lights, {"/lights/1/shadows=none"}),
                      0.02) > 0.02);
}

TEST_CASE("AutoLight's old and new macros give the built-in lights and shadows") {
    const char* const styles[] = {
        "#define MEMBERS LIGHTING_COORDS(2, 3)\n#define TRANSFER TRANSFER_VERTEX_TO_FRAGMENT(o)\n"
        "#define ATTENUATE float arriving = LIGHT_ATTENUATION(i);",
        "#define MEMBERS UNITY_SHADOW_COORDS(2)\n#define TRANSFER UNITY_TRANSFER_SHADOW(o, 0)\n"
        "#define ATTENUATE UNITY_LIGHT_ATTENUATION(arriving, i, i.world)"};
    // These macros are given no normal, so the two biases are not quite those of blinn_phong.
    const Pixels expected = still_life(built_in, all_lights);
    for (const char* style : styles) {
        const ShaderFile shader(fmt::format(R"(CGINCLUDE
            {}
            #include "Lighting.cginc"
            #include "AutoLight.cginc"
            struct Placed {{ float4 pos : SV_POSITION; float3 world : TEXCOORD0; float3 normal : TEXCOORD1; MEMBERS }};
            Placed Place(appdata_base v) {{
                Placed o;
                o.pos = UnityObjectToClipPos(v.vertex);
                o.world = mul(unity_ObjectToWorld, v.vertex).xyz;
                o.normal = UnityObjectToWorldNormal(v.normal);
                TRANSFER
                return o;
            }}
            float4 Shade(Placed i) : SV_Target {{
                ATTENUATE
                float3 lit = _LightColor0.rgb * arriving * DotClamped(i.normal, normalize(UnityWorldSpaceLightDir(i.world)));
                return float4(lit + UNITY_SHOULD_SAMPLE_SH * ShadeSH9(half4(i.normal, 1)), 1);
            }}
            ENDCG
            Pass {{ Tags {{ "LightMode" = "ForwardBase" }} CGPROGRAM
                #pragma vertex Place
                #pragma fragment Shade
                #pragma multi_compile_fwdbase
            ENDCG }}
            Pass {{ Tags {{ "LightMode" = "ForwardAdd" }} Blend One One CGPROGRAM
                #pragma vertex Place
                #pragma fragment Shade
                #pragma multi_compile_fwdadd_fullshadows
            ENDCG }} {})",
                                            style, casts_shadows));
        for (const char* conventions : both_conventions) {
            CHECK(share_apart(still_life(shader.json(conventions), all_lights), expected, 0.05) < 0.02);
            const std::vector<std::string> unbiased{"/lights/0/shadow_normal_bias=0", "/lights/1/shadow_normal_bias=0",
                                                    "/lights/2/shadow_normal_bias=0"};
            CHECK(share_apart(still_life(shader.json(conventions), all_lights, unbiased),
                              still_life(built_in, all_lights, unbiased), one_step) < 0.002);
        }
    }
}

TEST_CASE("URP's Lit shader has the built-in main light and shadow") {
    const std::string lights =
        R"({"type": "directional", "direction": [0.5, -1, -0.3], "intensity": 0.5, "shadows": "soft",
                                   "shadow_normal_bias": 0})";
    const Pixels expected = still_life(built_in, lights, {"/ambient=[0, 0, 0]"});
    for (const char* conventions : both_conventions) {
        const std::string lit =
            fmt::format(R"({{"file": "{}", "conventions": "{}", "keywords": ["_SPECULAR_SETUP"]}})",
                        source_path("scenes/shaders/unity/library/shaders/UniversalLit.shader").string(), conventions);
        CHECK(share_apart(
                  still_life(lit, lights,
                             {"/ambient=[0, 0, 0]", R"(/materials/matte/properties={"_SpecColor": [0, 0, 0, 1]})"}),
                  expected, one_step) < 0.002);
    }
}

TEST_CASE("a Standard surface looks the same on both paths, with the library's deferred lights") {
    const ShaderFile standard(surface_of("Standard", "SurfaceOutputStandard",
                                         "o.Albedo = float3(0.8, 0.5, 0.3); o.Metallic = 0.3; o.Smoothness = 0.4;"));
    const Pixels forward = still_life(standard.json(), all_lights);
    const std::string lights =
        fmt::format(R"(/pipeline/light_shader={{"shader": {{"file": "{}"}}}})",
                    source_path("scenes/shaders/unity/library/shaders/DeferredShading.shader").string());
    CHECK(share_apart(still_life(standard.json(), all_lights, {"/pipeline/path=deferred", lights}), forward, 0.02) <
          0.03);
    CHECK(
        share_apart(still_life(standard.json(), all_lights, {"/pipeline/path=deferred", "/pipeline/hdr=false", lights}),
                    forward, 0.02) < 0.03);
}

TEST_CASE("the sky lights a surface as it does pbr") {
    const ShaderFile lambert(surface_of("Lambert", "SurfaceOutput", "o.Albedo = 1;"));
    // Between 0 below and 1 above the light is (1 + y) / 2, which a surface gathers as 1/2 + N.y / 3.
    const std::vector<std::string> sky{
        R"(/sky={"type": "gradient", "zenith": [1, 1, 1], "horizon": [0.5, 0.5, 0.5], "ground": [0, 0, 0], "exponent": 1})",
        "/ambient=[0, 0, 0]"};
    const Pixels shown = still_life(lambert.json(), "", sky);
    CHECK(srgb_decode(shown(32, 44).x) == doctest::Approx(0.5 + 1.0 / 3).epsilon(0.01));
    CHECK(srgb_decode(shown(33, 19).x) == doctest::Approx(0.5).epsilon(0.01));
}

}  // namespace
}  // namespace tessera::test
