// The library's functions, each against a value that is worked out here.
#include <cmath>
#include <numbers>

#include "unity_library/library_support.h"

namespace tessera::test {
namespace {

struct Case {
    const char* expression;  ///< A float4, or what it takes to make one.
    Vec4f expected;
    double tolerance = 2e-5;
};

Vec4f all(double value) { return Vec4f(static_cast<float>(value)); }

/// Pixel x of a wall shows expression x. The wall is stretched to 200 x 100 x 4 and stands at (0, 0, -5). The camera is
/// at (1, 2, 3), sees 90 degrees, and has its planes at 1 and 101; the picture is 2 high.
void check_cases(std::string_view language, const std::string& start, const std::vector<Case>& cases) {
    std::string choices;
    for (size_t index = 0; index < cases.size(); ++index)
        choices += fmt::format("if (column == {}) return Whole({});\n", index, cases[index].expression);
    const ShaderFile shader(fmt::format(R"(Pass {{ {0}PROGRAM
        #pragma vertex Place
        #pragma fragment Shade
        #pragma multi_compile_fog
        {1}
        float4 Whole(float x) {{ return x; }}
        float4 Whole(float4 x) {{ return x; }}
        float4 Whole(float3 x) {{ return float4(x, 0); }}
        float4 Whole(float2 x) {{ return float4(x, 0, 0); }}
        float4 Place(float4 at : POSITION, out float4 projected : TEXCOORD0) : SV_POSITION {{
            return projected = mul(UNITY_MATRIX_MVP, at * float4(10, 10, 1, 1));
        }}
        float4 Shade(float4 pixel : SV_POSITION, float4 projected : TEXCOORD0) : SV_Target {{
            int column = pixel.x;
            {2}
            return 0;
        }}
        END{0} }})",
                                        language, start, choices));
    for (const char* conventions : both_conventions) {
        const Pixels shown = render(fmt::format(R"({{"size": [{}, 2],
            "targets": {{"exact": {{"format": "rgba32f"}}}},
            "camera": {{"position": [1, 2, 3], "fov": 90, "near": 1, "far": 101}},
            "command_buffers": [{{"event": "after_skybox", "commands": [
                {{"op": "set_render_target", "colors": ["exact"], "depth": "camera_depth"}}, {{"op": "draw_objects"}}]}}],
            "ambient": [0.1, 0.2, 0.3], "fog": {{"start": 0, "end": 20, "color": [1, 0, 0]}},
            "lights": [{{"type": "point", "position": [0, 2, 0], "range": 4, "intensity": 3}},
                       {{"type": "directional", "direction": [0, -0.6, -0.8], "color": [1, 0.5, 0.25]}},
                       {{"type": "spot", "position": [0, 2, 0], "direction": [0, -1, 0], "angle": 120, "inner_angle": 0}}],
            "objects": [{{"mesh": "quad", "position": [0, 0, -5], "scale": [200, 100, 4], "material": {{"shader": {}}}}}]}})",
                                                cases.size(), shader.json(conventions)),
                                    {}, {.target = "exact"});
        for (int x = 0; x < shown.width; ++x) {
            const Case& one = cases[static_cast<size_t>(x)];
            CHECK_MESSAGE(distance(shown(x, 0), one.expected) <= one.tolerance, std::string(conventions), ": ",
                          std::string(one.expression), " is ", shown(x, 0), ", not ", one.expected);
        }
    }
}

constexpr double pi = std::numbers::pi;
/// Unity measures fog from the near plane, and stretches that to end at the far one. The wall is 8 away.
constexpr float fog_left = 1 - (8.0f - 1) * 101 / 100 / 20;

TEST_CASE("UnityCG's functions give their closed forms, on both platforms") {
    check_cases(
        "CG", R"(#include "UnityCG.cginc"
                 #include "Tessellation.cginc"
                 #include "UnityUI.cginc"
                 float Stored(float4 at) { float z = at.z / at.w; return UNITY_NEAR_CLIP_VALUE < 0 ? z * 0.5 + 0.5 : z; }
                 float4 Fogged(float4 at) { float4 color = float4(0, 1, 0, 1); UNITY_APPLY_FOG(at.z, color); return color; }
                 float4 RoundTrip(float4 given) { float4 back; DecodeDepthNormal(EncodeDepthNormal(given.w, given.xyz), back.w, back.xyz); return back; })",
        {{"UnityObjectToViewPos(float3(0.01, 0.01, 1))", {1, -1, -4, 0}},
         {"UnityObjectToWorldNormal(float3(200, 0, 3))", {0.8f, 0, 0.6f, 0}},
         {"UnityObjectToWorldDir(float3(0, 0.03, 1))", {0, 0.6f, 0.8f, 0}},
         {"UnityWorldToObjectDir(float3(0, 75, 4))", {0, 0.6f, 0.8f, 0}},
         {"normalize(mul((float3x3)UNITY_MATRIX_IT_MV, float3(200, 0, 3)))", {0.8f, 0, 0.6f, 0}},
         {"WorldSpaceViewDir(float4(0, 0, 0, 1))", {1, 2, 8, 0}},
         {"ObjSpaceViewDir(float4(0, 0, 1, 1))", {0.005f, 0.02f, 1, 0}},
         {"UnityWorldSpaceLightDir(float3(5, 5, 5))", {0, 0.6f, 0.8f, 0}},
         {"ComputeScreenPos(UnityWorldToClipPos(float3(1, 3, -1))).xyw", {2, 2.5f, 4, 0}},
         {"ComputeGrabScreenPos(UnityViewToClipPos(float3(0, 1, -4))).xyw", {2, 2.5f, 4, 0}},
         {"LinearEyeDepth(Stored(projected))", all(8), 1e-3},
         {"Linear01Depth(pixel.z)", all(8.0 / 101)},
         {"Fogged(projected)", {1 - fog_left, fog_left, 0, 1}},
         {"ShadeSH9(half4(0, 1, 0, 1))", {0.1f, 0.2f, 0.3f, 0}},
         {"UNITY_LIGHTMODEL_AMBIENT.rgb", {0.1f, 0.2f, 0.3f, 0}},
         {"Shade4PointLights(0, float4(2, -2, 1, 1), 0, float3(1, 0, 0), 1, float3(0, 0, 1), 0, 0.5, 0, float3(0, 1, "
          "0))",
          {1 / 3.0f, 0, 2 / 3.0f, 0}},
         {"GammaToLinearSpaceExact(0.5)", all(srgb_decode(0.5))},
         {"LinearToGammaSpaceExact(0.002)", all(srgb_encode(0.002))},
         {"GammaToLinearSpace(0.5).x", all(srgb_decode(0.5)), 2e-3},
         {"LinearToGammaSpace(0.2).x", all(srgb_encode(0.2))},
         {"DecodeHDR(UnityEncodeRGBM(half3(3, 1, 0.5), 8), half4(8, 1, 0, 1))", {3, 1, 0.5f, 0}},
         {"DecodeFloatRGBA(round(EncodeFloatRGBA(0.3141592) * 255) / 255)", all(0.3141592), 1e-6},
         {"EncodeFloatRG(0.5)", {127.0f / 255, 0.5f, 0, 0}},
         {"EncodeViewNormalStereo(float3(0.6, 0, 0.8))", {0.5f + 0.5f / 3 / 1.7777f, 0.5f, 0, 0}},
         {"RoundTrip(float4(0.48, -0.6, 0.64, 0.25))", {0.48f, -0.6f, 0.64f, 0.25f}},
         {"UnpackNormal(float4(0.8, 0.5, 0, 1))", {0.6f, 0, 0.8f, 0}},
         {"UnpackNormal(float4(1, 0.5, 0, 0.8))", {0.6f, 0, 0.8f, 0}},
         {"ParallaxOffset(1, 0.2, half3(3, 0, 4))", {0.1f * 0.6f / 1.22f, 0, 0, 0}},
         {"UnityCalcTriEdgeTessFactors(float3(1, 3, 8))", {5.5f, 4.5f, 2, 4}},
         {"UnityCalcDistanceTessFactor(float4(0.005, 0.02, 0, 1), 6, 14, 4)", all(3)},
         {"UnityCalcEdgeTessFactor(float3(-9, 2, 2), float3(11, 2, 2), 5)", all(8)},
         {"float2(UnityWorldViewFrustumCull(float3(1, 9, 0), float3(2, 9, 0), float3(1, 9, 1), 0),"
          "       UnityWorldViewFrustumCull(float3(1, 9, 0), float3(2, 9, 0), float3(1, 9, 1), 3))",
          {1, 0, 0, 0}},
         {"float2(UnityGet2DClipping(1, float4(0, 0, 2, 2)), UnityGet2DClipping(float2(1, 3), float4(0, 0, 2, 2)))",
          {1, 0, 0, 0}}});
}

TEST_CASE("the Standard shader's terms give their closed forms") {
    // Lit and seen straight on, with a roughness of 1/4: D = 1 / (pi a^2), V = 1/4, and F is the specular colour.
    const double highlight = 0.04 * 16 / 4;
    check_cases(
        "CG", R"(#include "UnityPBSLighting.cginc"
        float4 Lit(float metallic, float3 toLight, float3 mirrored) {
            SurfaceOutputStandard surface = {0.5, 0.5, 0.5, 0, 0, 1, 0, 0, 0, metallic, 0.5, 1, 1};
            UnityGI gi = {1, 1, 1, toLight, 0, 0, 0, 0, mirrored};
            return LightingStandard(surface, float3(0, 0, 1), gi).r;
        }
        // The distribution of normals, projected onto the surface, covers it exactly once.
        float Coverage(float roughness) {
            float sum = 0;
            for (float cosine = 0.00125; cosine < 1; cosine += 0.0025) sum += GGXTerm(cosine, roughness) * cosine * 0.0025;
            return sum * UNITY_TWO_PI;
        })",
        {{"Lit(0, float3(0, 0, 1), 0)", all(0.48 + highlight), 1e-4},
         {"Lit(1, float3(0, 0, 1), 0)", all(0.5 * 16 / 4), 1e-3},
         {"Lit(1, float3(0, 1, 0), 1)", all(0.5 / (1 + 1.0 / 16))},
         {"Coverage(0.5)", all(1), 1e-3},
         {"FresnelTerm(0.04, 0.5).x", all(0.04 + 0.96 / 32)},
         {"DisneyDiffuse(0.5, 1, 1, 1)", all(1 + 1.5 / 32)},
         {"SmithJointGGXVisibilityTerm(0.5, 0.25, 0)", all(2), 1e-3},
         {"BlendNormals(half3(0.6, 0, 0.8), half3(0, 0, 1))", {0.6f, 0, 0.8f, 0}},
         {"BoxProjectedCubemapDirection(float3(1, 0, 0), float3(0, 1, 0), float4(0, 0, 0, 1), -2, 2)", {2, 1, 0, 0}}});
}

TEST_CASE("the functions of URP and of the core package give their closed forms, on both platforms") {
    const auto windowed = [](double squared, double range) {
        return std::pow(1 - std::pow(squared / (range * range), 2), 2) / squared;
    };
    check_cases(
        "HLSL",
        fmt::format(R"(#include "{}Lighting.hlsl"
        float4 Screen(float3 at) {{ return GetVertexPositionInputs(at).positionNDC; }}
        float3 Reflected(float metallic) {{
            half alpha = 1;
            BRDFData brdf;
            InitializeBRDFData(0.5, metallic, 0, 0.5, alpha, brdf);
            return LightingPhysicallyBased(brdf, GetMainLight(), float3(0, 0.6, 0.8), float3(0, 0.6, 0.8));
        }}
        static const float3x3 skewed = {{1, 0, 0, 1, 1, 0, 0, 0, 2}};)",
                    urp_package),
        {{"TransformObjectToWorld(float3(0.01, 0.01, 1))", {2, 1, -1, 0}},
         {"TransformWorldToObject(float3(2, 1, -1))", {0.01f, 0.01f, 1, 0}},
         {"TransformObjectToWorldNormal(float3(200, 0, 3))", {0.8f, 0, 0.6f, 0}},
         {"TransformWorldToView(float3(1, 3, -1))", {0, 1, -4, 0}},
         {"TransformWorldToTangent(TransformTangentToWorld(float3(0.6, 0.8, 0), skewed), skewed)", {0.6f, 0.8f, 0, 0}},
         {"Screen(float3(0.005, 0.03, 1)).xyw", {2, 2.5f, 4, 0}},
         {"ComputeNormalizedDeviceCoordinates(float3(1, 3, -1), UNITY_MATRIX_VP)", {0.5f, 0.625f, 0, 0}},
         {"ComputeWorldSpacePosition(GetNormalizedScreenSpaceUV(pixel), projected.z / projected.w, "
          "UNITY_MATRIX_I_VP).yz",
          {6, -5, 0, 0},
          1e-3},
         {"LinearEyeDepth(pixel.z, _ZBufferParams)", all(8), 1e-3},
         {"Linear01DepthFromNear(pixel.z, _ZBufferParams)", all(0.07)},
         {"GetWorldSpaceNormalizeViewDir(float3(1, -1, -1))", {0, 0.6f, 0.8f, 0}},
         {"MixFog(float3(0, 1, 0), ComputeFogFactor(projected.z))", {1 - fog_left, fog_left, 0, 0}},
         {"SampleSH(float3(0, 1, 0))", {0.1f, 0.2f, 0.3f, 0}},
         {"GetMainLight().direction", {0, 0.6f, 0.8f, 0}},
         {"GetAdditionalLightsCount()", all(2)},
         {"GetAdditionalLight(0, float3(0, 0, 0)).color * GetAdditionalLight(0, float3(0, 0, 0)).distanceAttenuation",
          Vec4f{1, 1, 1, 0} * static_cast<float>(3 * windowed(4, 4))},
         {"GetAdditionalLight(1, float3(1.5, 0, 0)).distanceAttenuation", all(windowed(6.25, 10) * 0.6 * 0.6)},
         // Straight on, with a roughness of 1/4, the highlight is 1 / (a^2 (4 a + 2)).
         {"Reflected(0)", Vec4f{1, 0.5f, 0.25f, 0} * (0.48f + 0.04f * 16 / 3), 1e-3},
         {"Reflected(1)", Vec4f{1, 0.5f, 0.25f, 0} * (0.5f * 16 / 3), 2e-3},
         {"D_GGX(1, 0.5)", all(4 / pi)},
         {"V_SmithJointGGX(0.5, 0.25, 1)", all(0.5 / 0.75)},
         {"Fresnel0ToIor(IorToFresnel0(1.5))", all(1.5)},
         {"SRGBToLinear(float4(0.5, 0.02, 1, 0.5))", {0.214041f, 0.02f / 12.92f, 1, 0.5f}},
         {"LinearToSRGB(0.2)", all(srgb_encode(0.2))},
         {"RgbToHsv(float3(0.2, 0.8, 0.5))", {5.0f / 12, 0.75f, 0.8f, 0}},
         {"RgbToHsv(float3(1, 0, 0.5))", {11.0f / 12, 1, 1, 0}},
         {"HsvToRgb(float3(5.0 / 12, 0.75, 0.8))", {0.2f, 0.8f, 0.5f, 0}},
         {"YCoCgToRGB(RGBToYCoCg(float3(0.2, 0.8, 0.5)))", {0.2f, 0.8f, 0.5f, 0}},
         {"UnpackNormalScale(float4(0.8, 0.5, 0, 1), 2)", {1.2f, 0, 0.8f, 0}},
         {"UnpackNormalOctQuadEncode(PackNormalOctQuadEncode(float3(0.48, -0.6, -0.64)))", {0.48f, -0.6f, -0.64f, 0}},
         {"Unpack888ToFloat2(PackFloat2To888(float2(0.3, 0.9)))", {0.3f, 0.9f, 0, 0}, 1.0 / 4095},
         {"BlendNormalRNM(float3(0.6, 0, 0.8), float3(0.6, 0, 0.8))", {0.96f, 0, 0.28f, 0}},
         // The one-at-a-time hash of "a" is 0xca2e9442.
         {"JenkinsHash(97u) == 0xca2e9442u", all(1)}});
}

}  // namespace
}  // namespace tessera::test
