// ShaderLab passes in the frame, beside closed forms and the built-in shaders.
#include <cmath>

#include "shaderlab/lab_scenes.h"

namespace tessera::test {
namespace {

constexpr const char* lighting = "#include \"Lighting.cginc\"\n#include \"AutoLight.cginc\"\n";

/// A matte white surface, as Unity's manual would have it.
std::string lit_pass(const std::string& mode, const std::string& state, const std::string& pragma,
                     const std::string& glow) {
    return R"(Pass { Tags { "LightMode" = ")" + mode + "\" } " + state + R"( CGPROGRAM
        #pragma vertex vert
        #pragma fragment frag
        #pragma multi_compile_fog
        #pragma multi_compile_)" +
           pragma + "\n#include \"UnityCG.cginc\"\n" + lighting + R"(
        struct Lit { float4 pos : SV_POSITION; float3 world : TEXCOORD0; float3 normal : TEXCOORD1;
                     SHADOW_COORDS(2) UNITY_FOG_COORDS(3) };
        Lit vert(appdata_base v) {
            Lit o;
            o.pos = UnityObjectToClipPos(v.vertex);
            o.world = mul(unity_ObjectToWorld, v.vertex).xyz;
            o.normal = UnityObjectToWorldNormal(v.normal);
            TRANSFER_SHADOW(o)
            UNITY_TRANSFER_FOG(o, o.pos);
            return o;
        }
        float4 frag(Lit i) : SV_Target {
            UNITY_LIGHT_ATTENUATION(reaching, i, i.world)
            float3 n = normalize(i.normal);
            float4 color = float4(_LightColor0.rgb * reaching * saturate(dot(n, normalize(UnityWorldSpaceLightDir(i.world)))) + )" +
           glow + R"(, 0);
            UNITY_APPLY_FOG(i.fogCoord, color);
            return color;
        } ENDCG })";
}

const std::string matte = shader_with(R"(Tags { "RenderType" = "Opaque" })" +
                                          lit_pass("ForwardBase", "", "fwdbase", "ShadeSH9(float4(n, 1))") +
                                          lit_pass("ForwardAdd", "Blend One One ZWrite Off", "fwdadd_fullshadows", "0"),
                                      "", R"(Fallback "Diffuse")");

/// One object is mirrored, and the floor is built in.
const std::string still_life = R"("size": [40, 30], "ambient": [0.05, 0.1, 0.15],
    "camera": {"position": [1, 2.2, 3], "look_at": [0, 0.2, 0], "fov": 40, "far": 20},
    "lights": [{"type": "point", "position": [-1, 1.5, 1], "range": 4, "color": [1, 0, 0]},
               {"type": "directional", "direction": [1, -2, -0.5], "intensity": 0.4},
               {"type": "directional", "direction": [-1, -1, -1], "color": [0, 0.2, 0]},
               {"type": "spot", "position": [0.5, 2.5, 0.5], "direction": [0, -1, 0], "angle": 60, "color": [0, 0, 1]}],
    "objects": [{"name": "box", "mesh": "cube", "material": "m", "position": [-0.5, 0.5, 0], "rotation": [0, 20, 0]},
                {"mesh": "cube", "material": "m", "position": [0.7, 0.3, 0.3], "scale": [-0.6, 0.6, 0.5]},
                {"mesh": "quad", "rotation": [-90, 0, 0], "scale": 5}])";
const std::string built_in = R"(/materials/m={"shader": "blinn_phong"})";

TEST_CASE("each platform has its own clip space, window and depth, and all give an upright picture") {
    Lab lab;
    const auto seen = [&](const std::string& color, const std::string& declarations = "") {
        return lab.on_quad(shader_with(pass_with("return " + color + ";", declarations)));
    };
    lab.on_each_platform([&] {
        // The top left pixel.
        CHECK(distance(seen("float4(at.uv, at.screen.xy / at.screen.w)")(0, 0), {0.0625f, 0.9375f, 0.0625f, 1}) < 1e-3);
        CHECK(distance(seen("float4(at.screen.y / at.screen.w, at.clip.y, ddy(at.world.y), 1)")(0, 0),
                       {0.9375f, 7.5f, 0.5f, 1}) < 1e-3);
        const float depth = 10 * (2 - 0.5f) / (2 * (10 - 0.5f)), flip = lab.is_direct3d() ? -1 : 1;
        CHECK(distance(seen("float4(at.clip.z, LinearEyeDepth(at.clip.z), _ProjectionParams.x, 1)").center(),
                       {lab.is_direct3d() ? 1 - depth : depth, 2, flip, 1}) < 2e-3);
        CHECK(distance(seen("float4(UNITY_MATRIX_P[1][1], unity_CameraProjection[1][1], _ScreenParams.x, 1)").center(),
                       {flip, 1, 8, 1}) < 1e-3);
        const float stored =
            lab.on_quad(shader_with(pass_with("return 1;")), {}, {.target = "camera_depth"}).center().x;
        CHECK(stored == doctest::Approx(lab.platform.reversed_z ? 1 - depth : depth).epsilon(1e-5));
    });
}

TEST_CASE("the time, and the camera's place and direction, are Unity's") {
    Lab lab;
    const auto seen = [&](const std::string& color) {
        return lab.on_quad(shader_with(pass_with("return float4(" + color + ", 1);")), {}, {.time = 2}).center();
    };
    CHECK(distance(seen("_Time.xyw"), {0.1f, 2, 6, 1}) < 1e-3);
    CHECK(distance(seen("_SinTime.xw, _CosTime.z"), {std::sin(0.25f), std::sin(2.0f), std::cos(1.0f), 1}) < 1e-3);
    CHECK(seen("_WorldSpaceCameraPos") == Vec4f{0, 0, 2, 1});
    CHECK(seen("mul(unity_CameraToWorld, float4(0, 0, 3, 1)).xyz") == Vec4f{0, 0, -1, 1});
}

TEST_CASE("ForwardBase and ForwardAdd light, hide and shadow as the built-in shader does") {
    Lab lab;
    lab.write("test.shader", matte);
    const auto compare = [&](std::vector<std::string> overrides, int most) {
        overrides.emplace_back("/pipeline/hdr=true");
        const Pixels ours = lab.show(still_life, overrides);
        CHECK(lab.warnings.empty());
        overrides.push_back(built_in);
        CHECK(steps_apart(ours, lab.show(still_life, overrides), 1) <= most);
        return ours;
    };
    lab.on_each_platform([&] {
        const Pixels unshadowed = compare({}, 0);
        std::vector<std::string> shadows;
        for (const int light : {0, 1, 3})
            shadows.insert(shadows.end(), {fmt::format("/lights/{}/shadows=soft", light),
                                           fmt::format("/lights/{}/shadow_normal_bias=0", light)});
        CHECK(steps_apart(compare(shadows, 0), unshadowed, 4) > 50);
    });
    compare({R"(/lights/3/cookie={"generate": {"type": "disc", "size": 16}})",
             R"(/lights/2/cookie={"generate": {"type": "disc", "size": 16}})", "/lights/2/cookie_size=0.7"},
            0);
    CHECK(steps_apart(lab.show(still_life, {"/lights/1/shadows=hard", "/materials/m/queue=transparent"}),
                      lab.show(still_life), 4) > 20);
    compare({R"(/fog={"mode": "exponential", "density": 0.1})", "/camera/near=0.001"}, 0);
}

TEST_CASE("a light's textures and matrix serve attenuation that is written by hand") {
    Lab lab;
    const std::string by_hand = R"(float4 own = mul(unity_WorldToLight, float4(at.world, 1));
        float reaching = tex2D(_LightTextureB0, dot(own.xyz, own.xyz).xx).r;
        #ifdef SPOT
            reaching *= (own.z > 0) * tex2D(_LightTexture0, own.xy / own.w + 0.5).w;
        #endif
        return _LightColor0 * reaching * saturate(normalize(_WorldSpaceLightPos0.xyz - at.world).z);)";
    const std::string shader =
        shader_with(pass_with(by_hand,
                              "#pragma multi_compile_fwdadd\nfloat4x4 unity_WorldToLight; float4 _LightColor0;"
                              "sampler2D _LightTexture0, _LightTextureB0;",
                              R"(Tags { "LightMode" = "ForwardAdd" })"));
    for (const char* type : {"point", "spot"}) {
        const std::string light = fmt::format(
            R"(/lights=[{{"type": "{}", "position": [0.3, 0.2, 1.5], "direction": [0.1, 0.3, -1], "angle": 80, "range": 2.5}}])",
            type);
        CHECK(steps_apart(lab.on_quad(shader, {light}), lab.on_quad(shader, {light, built_in}), 1) == 0);
    }
}

TEST_CASE("the depth, normal and opaque textures are in Unity's encoding, whichever way the frame makes them") {
    Lab lab;
    const std::string behind = R"(/objects/1={"mesh": "quad", "position": [0, 0, -1], "rotation": [0, 0, 0], "scale": 9,
        "material": {"shader": "blinn_phong", "properties": {"emission": [0.25, 0.5, 1], "diffuse": [0, 0, 0]}}})";
    const auto seen = [&](const std::string& body, const std::string& setting) {
        const std::string pass =
            pass_with("float2 uv = at.screen.xy / at.screen.w;" + body,
                      "sampler2D _CameraDepthTexture, _CameraDepthNormalsTexture, _CameraOpaqueTexture;");
        return lab.on_quad(shader_with(R"(Tags { "Queue" = "Transparent" })" + pass), {behind, setting}).center();
    };
    const std::string all = R"(float depth; float3 normal;
        DecodeDepthNormal(tex2D(_CameraDepthNormalsTexture, uv), depth, normal);
        return float4(LinearEyeDepth(tex2D(_CameraDepthTexture, uv).x), depth * _ProjectionParams.z + normal.z, tex2D(_CameraOpaqueTexture, uv).y, 1);)";
    lab.on_each_platform([&] {
        for (const char* setting :
             {"/pipeline/depth_texture=none", "/pipeline/depth_texture=copied", "/pipeline/path=deferred"})
            CHECK_MESSAGE(distance(seen(all, setting), {3, 4, 0.5f, 1}) < 5e-3, std::string(setting));
    });
}

TEST_CASE("a ShaderLab object is in the frame's depth, normal and motion textures as a built-in one is") {
    Lab lab;
    lab.write("test.shader", matte);
    const std::vector<std::string> settings{"/pipeline/depth_texture=drawn", "/pipeline/depth_normals_texture=true",
                                            R"(/features=[{"type": "motion_blur"}])",
                                            R"(/objects/0/position={"keyframes": [[0, [0, 0, 0]], [1, [2, 3, 0]]]})"};
    lab.on_each_platform([&] {
        for (const char* target : {"camera_depth_texture", "camera_depth_normals_texture", "motion_vectors_texture"}) {
            std::vector<std::string> theirs = settings;
            theirs.push_back(built_in);
            const FrameOptions options{.time = 0.1, .target = target};
            CHECK_MESSAGE(
                steps_apart(lab.show(still_life, settings, options), lab.show(still_life, theirs, options), 0.02) == 0,
                std::string(target));
        }
    });
}

TEST_CASE("motion vectors have v upwards, both as a pass writes them and as a shader reads them") {
    Lab lab;
    const std::string shader =
        shader_with(pass_with("return 0;") +
                    pass_with("return float4(0.25, 0.5, 0, 1);", "", R"(Tags { "LightMode" = "MotionVectors" })") +
                    pass_with("return tex2D(_CameraMotionVectorsTexture, at.uv);",
                              "sampler2D _CameraMotionVectorsTexture;", R"(Tags { "LightMode" = "Show" })"));
    const std::string show =
        R"(/command_buffers=[{"event": "after_everything", "commands": [{"op": "draw_objects", "tag": "Show"}]}])";
    lab.on_each_platform([&] {
        CHECK(lab.on_quad(shader, {show}).center().xy() == Vec2f{0.25f, 0.5f});
        CHECK(lab.on_quad(shader, {show}, {.target = "motion_vectors_texture"}).center().xy() == Vec2f{0.25f, -0.5f});
    });
}

TEST_CASE("a material that is drawn over a built-in object is level with it") {
    Lab lab;
    lab.write("test.shader", shader_with(pass_with("return float4(0, 1, 0, 1);")));
    const std::string over =
        R"(/command_buffers=[{"event": "after_forward_opaque", "commands": [{"op": "draw_object", "object": "box", "material": "m"}]}])";
    lab.on_each_platform([&] {
        CHECK(lab.show(still_life, {R"(/objects/0/material={"shader": "unlit"})", over}).count(green) ==
              lab.show(still_life).count(green));
    });
}

TEST_CASE("a GrabPass without a name copies for each object, and one with a name once") {
    Lab lab;
    const auto with = [&](const std::string& grab, const std::string& texture) {
        const std::string pass = pass_with(
            "return tex2Dproj(" + texture + ", ComputeGrabScreenPos(UnityWorldToClipPos(at.world))) + at.uv.y;",
            "sampler2D " + texture + ";");
        return lab
            .on_quad(shader_with(R"(Tags { "Queue" = "Transparent" } GrabPass {)" + grab + "}" + pass),
                     {R"(/objects/1={"mesh": "quad", "scale": 4, "material": "m"})"})(0, 0)
            .x;
    };
    lab.on_each_platform([&] {
        CHECK(with("", "_GrabTexture") == doctest::Approx(2 * 0.9375).epsilon(1e-3));
        CHECK(with(R"("_Behind")", "_Behind") == doctest::Approx(0.9375).epsilon(1e-3));
    });
}

TEST_CASE("an image effect reads the camera upright as _MainTex, and the picture stays opaque") {
    Lab lab;
    lab.write("test.shader",
              shader_with(pass_with("return float4(tex2D(_MainTex, at.uv).rgb, 0.25);", "sampler2D _MainTex;"),
                          R"(_MainTex ("", 2D) = "white" {})"));
    const std::vector<std::string> plain{R"(/objects/0/material={"shader": "pbr"})",
                                         R"(/objects/1/material={"shader": "unlit"})"};
    lab.on_each_platform([&] {
        std::vector<std::string> filtered = plain;
        filtered.emplace_back(R"(/features=[{"type": "image_effect", "material": "m"}])");
        CHECK(steps_apart(lab.show(still_life, filtered), lab.show(still_life, plain), 1) == 0);
    });
}

TEST_CASE("a skybox sees the direction, stays behind everything, and lights pbr surfaces") {
    Lab lab;
    lab.write(
        "test.shader",
        shader_with(pass_with(
            "float up = normalize(at.world - _WorldSpaceCameraPos).y; return float4(max(up, 0), max(-up, 0), 0, 1);",
            "", "Cull Off ZWrite Off")));
    const std::string scene =
        R"("size": [24, 18], "camera": {"position": [0, 0, 3], "rotation": [5, 10, 20], "fov": 100},
        "objects": [{"mesh": "cube", "material": {"shader": "pbr"}}])";
    const Pixels gradient = lab.show(
        scene,
        {R"(/sky={"type": "gradient", "zenith": [1, 0, 0], "horizon": [0, 0, 0], "ground": [0, 1, 0], "exponent": 1})"});
    lab.on_each_platform([&] { CHECK(steps_apart(lab.show(scene, {"/sky=m"}), gradient, 1) == 0); });
}

TEST_CASE("Unity's own deferred lights, in HDR and decoded from LDR, light as its forward passes do") {
    Lab lab;
    lab.write("test.shader", R"(Shader "Test" { SubShader { Tags { "RenderType" = "Opaque" } CGPROGRAM
        #pragma surface surf Standard
        struct Input { float3 worldPos; };
        void surf(Input at, inout SurfaceOutputStandard o) { o.Albedo = 0.8; o.Smoothness = 0.3; }
        ENDCG } Fallback "Diffuse" })");
    const std::string floor = "/objects/2/material=m", fog = R"(/fog={"start": 1, "end": 12})";
    const Pixels forward = lab.show(still_life, {floor, "/pipeline/hdr=true"});
    const std::vector<std::string> deferred{floor, "/pipeline/path=deferred",
                                            "/pipeline/light_shader=Hidden/Internal-DeferredShading"};
    lab.on_each_platform([&] {
        std::vector<std::string> with_hdr = deferred;
        with_hdr.emplace_back("/pipeline/hdr=true");
        CHECK(steps_apart(lab.show(still_life, with_hdr), forward, 2) == 0);
        CHECK(steps_apart(lab.show(still_life, deferred), forward, 8) == 0);
    });
    std::vector<std::string> fogged = deferred;
    fogged.push_back(fog);
    CHECK(steps_apart(lab.show(still_life, fogged),
                      lab.show(still_life, {floor, fog, "/pipeline/hdr=true", "/camera/near=0.05"}), 8) == 0);
}

TEST_CASE("instances get their own matrices and numbers") {
    Lab lab;
    const std::string shader = shader_with(R"(Pass { CGPROGRAM
        #pragma vertex vert
        #pragma fragment frag
        #pragma multi_compile_instancing
        #include "UnityCG.cginc"
        float4 vert(appdata_base v, out float number : TEXCOORD0) : SV_POSITION {
            UNITY_SETUP_INSTANCE_ID(v);
            number = 0;
            #ifdef INSTANCING_ON
                number = unity_InstanceID + 1;
            #endif
            return UnityObjectToClipPos(v.vertex);
        }
        float4 frag(float number : TEXCOORD0) : SV_Target { return number; } ENDCG })");
    const std::string transforms =
        R"([{"position": [-0.25, 0, 0], "scale": 0.5}, {"position": [0.25, 0, 0], "scale": 0.5}])";
    const std::string command =
        R"(/command_buffers=[{"event": "after_skybox", "commands": [{"op": "draw_mesh_instanced", "mesh": "quad",
        "material": "m", "scale": 4, "transforms": )" +
        transforms + "}]}]";
    for (const Pixels& seen : {lab.on_quad(shader, {"/objects/0/instances/transforms=" + transforms}),
                               lab.on_quad(shader, {"/objects=[]", command})}) {
        CHECK(seen(1, 4).x == 1);
        CHECK(seen(6, 4).x == 2);
        CHECK(seen(1, 0).x == 0);
    }
}

TEST_CASE("in Unity's conventions a scene is the mirror image of its numbers, and looks the same") {
    Lab lab;
    lab.write("test.shader", matte);
    const auto scene = [](int z) {
        return fmt::format(R"("size": [40, 30], "ambient": [0.1, 0.1, 0.1],
            "camera": {{"position": [1, 2, {0}3], "rotation": [{1}28, {0}18, 5], "fov": 40}},
            "lights": [{{"type": "directional", "direction": [1, -2, {1}0.5], "shadows": "hard", "intensity": 0.5}},
                       {{"type": "spot", "position": [0, 3, {0}1], "direction": [0, -3, {1}1], "angle": 70,
                         "cookie": {{"generate": {{"type": "noise", "size": 8}}}}}}],
            "objects": [{{"mesh": "cube", "material": "m", "position": [-0.5, 0.5, {0}0.2], "rotation": [0, {0}20, 0]}},
                        {{"mesh": "sphere", "position": [0.7, 0.5, {0}0.5],
                          "material": {{"shader": "blinn_phong", "properties": {{"bump_map": {{"generate": {{"type": "noise_bumps", "size": 16}}}}}}}}}},
                        {{"mesh": "quad", "rotation": [{1}90, 0, 0], "scale": 5}}])",
                           z > 0 ? "" : "-", z > 0 ? "-" : "");
    };
    for (const char* path : {"/pipeline/path=forward", "/pipeline/path=deferred"})
        CHECK(steps_apart(lab.show(scene(1), {path}), lab.show(scene(-1), {path, "/conventions=unity"}), 2) <= 6);
}

TEST_CASE("in Unity's conventions the built-in meshes have Unity's sizes and uvs") {
    Lab lab;
    const auto bounds = [&](const std::string& mesh) {
        return lab.load(R"({"conventions": "unity", "camera": {}, "objects": [{"mesh": ")" + mesh + R"("}]})")
            .objects[0]
            .mesh->bounds()
            .high;
    };
    for (const auto& [mesh, corner] : {std::pair{"plane", Vec3f{5, 0, 5}},
                                       {"cylinder", {0.5f, 1, 0.5f}},
                                       {"capsule", {0.5f, 1, 0.5f}},
                                       {"quad", {0.5f, 0.5f, 0}}})
        CHECK(length(bounds(mesh) - corner) < 2e-3);

    const auto top_left = [&](const std::string& mesh, const std::string& camera) {
        return lab.on_quad(
            shader_with(pass_with("return float4(at.uv, at.world.x, 1);")),
            {"/conventions=unity", "/objects/0/scale=1", "/objects/0/mesh=" + mesh, "/camera=" + camera})(0, 0);
    };
    const std::string from_front = R"({"position": [0, 0, -2], "orthographic_size": 0.5})";
    CHECK(top_left("quad", from_front) == Vec4f{0.0625f, 0.9375f, -0.4375f, 1});
    CHECK(top_left("cube", from_front) == Vec4f{0.9375f, 0.0625f, -0.4375f, 1});
    CHECK(distance(top_left("plane", R"({"position": [0, 2, 0], "rotation": [90, 0, 0], "orthographic_size": 5})"),
                   {0.9375f, 0.0625f, -4.375f, 1}) < 1e-3);
    const std::string clockwise =
        R"({"positions": [[-0.5, -0.5, 0], [-0.5, 1.5, 0], [1.5, -0.5, 0]], "uvs": [[0, 0], [0, 2], [2, 0]]})";
    CHECK(top_left(clockwise, from_front) == top_left("quad", from_front));
}

}  // namespace
}  // namespace tessera::test
