// The compiler checks only what an entry point reaches, so this reaches all of the library.
#include <tessera/raster/program.h>
#include <tessera/scenes/hlsl.h>
#include <tessera/scenes/scene_file.h>

#include "scenes/shaders/unity/library/library.h"
#include "unity_library/library_support.h"

namespace tessera::test {
namespace {

struct Family {
    std::vector<std::string> includes;
    std::vector<std::string> keywords{};
};

HlslSource source_of(const Family& family, const std::string& code) {
    HlslSource source{.built_in_include = [](const std::string& name) -> std::optional<HlslText> {
        const auto text = unity::library_include(name);
        return text ? std::optional(HlslText{name, std::string(*text)}) : std::nullopt;
    }};
    std::string text;
    for (const std::string& keyword : family.keywords) source.defines[keyword] = "1";
    for (const std::string& name : family.includes) text += fmt::format("#include \"{}\"\n", name);
    source.pieces.push_back({"all.hlsl", text + code});
    return source;
}

/// A pixel shader that calls each function with zeros, and with textures of the kinds that it takes.
std::string caller_of(const std::vector<HlslFunction>& functions) {
    std::string body;
    for (const HlslFunction& function : functions) {
        std::string arguments;
        body += "{ ";
        for (size_t index = 0; const HlslVariable& parameter : function.parameters) {
            const bool is_object = parameter.type.starts_with("Texture") || parameter.type.find("ampler") == 1;
            if (!is_object)
                body += fmt::format("{0} given{1}{2} = ({0}{2})0; ", parameter.type, index, parameter.array);
            arguments += (index > 0 ? ", " : "") + (is_object ? "any" + parameter.type : fmt::format("given{}", index));
            ++index;
        }
        body += fmt::format("{}({}); }}\n", function.name, arguments);
    }
    return "Texture2D anyTexture2D; TextureCube anyTextureCube; SamplerState anySamplerState; sampler2D anysampler2D;\n"
           "float4 CallAll() : SV_Target {\n" +
           body + "return 0; }\n";
}

Vec4f on_quad(const std::string& shader) {
    return render(fmt::format(R"({{"size": [8, 8], "camera": {{"position": [0, 0, 1]}}, "ambient": [1, 1, 1],
                                  "objects": [{{"mesh": "quad", "material": {{"shader": {}}}}}]}})",
                              shader))
        .center();
}

TEST_CASE("every function of the library compiles, with its keywords off and on") {
    const std::string urp_passes = "Packages/com.unity.render-pipelines.universal/Shaders/",
                      hdrp = "Packages/com.unity.render-pipelines.high-definition/Runtime/";
    const std::vector<std::string> forward{
        "UnityCG.cginc", "Lighting.cginc",     "UnityPBSLighting.cginc", "Autolight.cginc",
        "UnityUI.cginc", "Tessellation.cginc", "UnityMetaPass.cginc",    "UnityStandardShadow.cginc"};
    const std::vector<std::string> lit{urp_passes + "LitInput.hlsl",
                                       urp_passes + "LitForwardPass.hlsl",
                                       urp_package + "DeclareDepthTexture.hlsl",
                                       urp_package + "DeclareOpaqueTexture.hlsl",
                                       urp_package + "DeclareNormalsTexture.hlsl",
                                       urp_package + "ShaderGraphFunctions.hlsl",
                                       core_package + "Filtering.hlsl"};
    const Family families[] = {
        {forward},
        {forward,
         {"SHADER_API_GLCORE", "UNITY_COLORSPACE_GAMMA", "UNITY_PASS_FORWARDBASE", "DIRECTIONAL_COOKIE",
          "SHADOWS_SCREEN", "FOG_EXP2", "INSTANCING_ON", "_ALPHAPREMULTIPLY_ON", "_GLOSSYREFLECTIONS_OFF",
          "TESSERA_GBUFFER"}},
        {{"UnityCG.cginc", "AutoLight.cginc", "UnitySprites.cginc"},
         {"SPOT", "SHADOWS_DEPTH", "PIXELSNAP_ON", "ETC1_EXTERNAL_ALPHA"}},
        {{"UnityDeferredLibrary.cginc"}, {"POINT_COOKIE", "SHADOWS_CUBE", "FOG_EXP"}},
        {{"UnityStandardCoreForward.cginc"}},
        {{"UnityStandardCore.cginc"},
         {"UNITY_PASS_FORWARDADD", "POINT", "_NORMALMAP", "_DETAIL_MULX2", "_PARALLAXMAP", "_EMISSION",
          "_METALLICGLOSSMAP", "_SPECGLOSSMAP", "_ALPHATEST_ON", "VERTEXLIGHT_ON"}},
        {lit},
        {lit,
         {"SHADER_API_GLCORE", "UNITY_COLORSPACE_GAMMA", "_MAIN_LIGHT_SHADOWS", "_ADDITIONAL_LIGHTS_VERTEX",
          "_ADDITIONAL_LIGHT_SHADOWS", "_SPECULAR_SETUP", "_SPECGLOSSMAP", "_METALLICSPECGLOSSMAP", "_NORMALMAP",
          "_EMISSION", "_PARALLAXMAP", "_OCCLUSIONMAP", "_ALPHATEST_ON", "_ALPHAMODULATE_ON", "_ALPHAPREMULTIPLY_ON",
          "FOG_EXP"}},
        {{urp_passes + "UnlitInput.hlsl", urp_passes + "ShadowCasterPass.hlsl"}, {"_ALPHATEST_ON"}},
        {{urp_passes + "DepthOnlyPass.hlsl"}},
        {{urp_passes + "DepthNormalsPass.hlsl"}},
        {{hdrp + "ShaderLibrary/ShaderVariables.hlsl", hdrp + "Material/NormalBuffer.hlsl",
          hdrp + "Material/Builtin/BuiltinData.hlsl", hdrp + "PostProcessing/Shaders/FXAA.hlsl",
          "Packages/com.unity.render-pipelines.core/Runtime/Utilities/Blit.hlsl"}},
        {{"Packages/com.unity.postprocessing/PostProcessing/Shaders/StdLib.hlsl"}}};
    for (const Family& family : families) {
        const auto compile = [&] {
            const std::vector<HlslFunction> functions = ParsedHlsl(source_of(family, "")).functions();
            CHECK(functions.size() > 30);
            compile_hlsl({.pixel = {{ParsedHlsl(source_of(family, caller_of(functions))), "CallAll"}},
                          .blocks = HlslBlocks::none});
        };
        CHECK(error_of(compile) == "no error");
    }
}

TEST_CASE("a name or an include that the library lacks is an error that names it") {
    const auto draw = [](const char* code) {
        const ShaderFile shader(
            fmt::format("Pass {{ CGPROGRAM\n#pragma vertex vert_img\n#pragma fragment Shade\n"
                        "#include \"UnityCG.cginc\"\n{}\nENDCG }}",
                        code));
        return on_quad(shader.json());
    };
    CHECK_ERROR(draw("#include \"SpeedTreeWind.cginc\""), "Test.shader", "SpeedTreeWind.cginc");
    CHECK_ERROR(draw("float4 Shade() : SV_Target { return SHEvalLinearL0L1_SampleProbeVolume(0, 0).x; }"),
                "Test.shader", "SHEvalLinearL0L1_SampleProbeVolume");
}

TEST_CASE("a package's include is found in the package beside it") {
    const ScratchFolder folder;
    for (const char* name : {"com.example.paints", "com.example.walls"})
        std::filesystem::create_directory(folder / name);
    folder.write("com.example.paints/Green.hlsl", "float4 Shade() : SV_Target { return float4(0, 1, 0, 1); }");
    folder.write("com.example.walls/package.json", "{}");
    const std::filesystem::path shader =
        folder.write("com.example.walls/Wall.shader", R"(Shader "Wall" { SubShader { Pass { CGPROGRAM
        #pragma vertex vert_img
        #pragma fragment Shade
        #include "UnityCG.cginc"
        #include "Packages/com.example.paints/Green.hlsl"
        ENDCG } } })");
    CHECK(on_quad(fmt::format(R"({{"file": "{}"}})", shader.string())) == green);
}

TEST_CASE("a geometry stage that takes points runs once for each triangle") {
    const ShaderFile shader(R"(Pass { Blend One One Cull Off ZWrite Off CGPROGRAM
        #pragma vertex Place
        #pragma geometry Cover
        #pragma fragment Shade
        struct Corner { float4 at : SV_POSITION; };
        Corner Place() { return (Corner)0; }
        [maxvertexcount(3)] void Cover(point Corner given[1], inout TriangleStream<Corner> made) {
            for (int i = 0; i < 3; ++i) { Corner corner = {i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0.5, 1}; made.Append(corner); }
        }
        float4 Shade() : SV_Target { return float4(0.25, 0, 0, 0); }
        ENDCG })");
    CHECK(srgb_decode(on_quad(shader.json()).x) == doctest::Approx(0.5).epsilon(0.01));
}

TEST_CASE("by itself an image effect filters the still life, and a skybox stands behind it") {
    const auto alone = [](const char* setup, const char* color, const char* properties = "") {
        const ShaderFile shader(fmt::format(R"({} Pass {{ Cull Off ZWrite Off CGPROGRAM
            #pragma vertex vert_img
            #pragma fragment Shade
            #include "UnityCG.cginc"
            sampler2D _MainTex, _CameraGBufferTexture2;
            float4 Shade(v2f_img at) : SV_Target {{ return {}; }}
            ENDCG }})",
                                            setup, color),
                                properties);
        return render(load_scene(shader.path(), registry(), {.size = Vec2i{32, 18}}));
    };
    const Pixels filtered = alone("ZTest Always", "tex2D(_MainTex, at.uv) * float4(1, 0, 0, 1)");
    CHECK(filtered.count([&](int x, int y) { return filtered(x, y).x > 0 && filtered(x, y).y == 0; }) == 32 * 18);
    CHECK(filtered(16, 17) != filtered(0, 0));
    CHECK(alone("ZTest Always", "tex2D(_MainTex, at.uv) * float4(1, 0, 0, 1)", R"(_MainTex ("", 2D) = "" {})")
              .differences(filtered) == 0);
    CHECK(alone("ZTest Always", "tex2D(_CameraGBufferTexture2, at.uv).g + 0 * tex2D(_MainTex, at.uv)")(16, 17) ==
          white);

    const Pixels sky = alone(R"(Tags { "Queue" = "Background" })", "float4(0, 1, 0, 1)");
    CHECK(sky(0, 0) == green);
    CHECK(sky(16, 17) != green);
}

TEST_CASE("each of the built-in shaders draws") {
    int drawn = 0;
    for (const std::filesystem::path& file :
         std::filesystem::directory_iterator(source_path("scenes/shaders/unity/library/shaders"))) {
        if (file.stem() == "DeferredShading") continue;
        CHECK_MESSAGE(on_quad(fmt::format(R"({{"file": "{}"}})", file.string())).x > 0.4f, file);
        ++drawn;
    }
    CHECK(drawn >= 19);
}

}  // namespace
}  // namespace tessera::test
