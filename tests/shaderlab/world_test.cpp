// Scenes in Unity's conventions, and what else depends on which way the world is turned.
#include "shaderlab/lab_scenes.h"

namespace tessera::test {
namespace {

TEST_CASE("in Unity's conventions a light shines along its +z, a model is mirrored in x, and a viewport starts below") {
    Lab lab;
    lab.write("corner.obj", "v 0 0 0\nv 2 0 0\nv 0 2 0\nf 1 2 3\n");
    const std::string scene = R"({"conventions": "unity", "size": [8, 8],
        "camera": {"position": [0, 0, 2], "rotation": [0, 180, 0], "orthographic_size": 2},
        "lights": [{"type": "directional", "rotation": [0, 180, 0]}]})";
    for (const char* object : {R"("model": "corner.obj")", R"("mesh": {"file": "corner.obj"})"}) {
        const std::string objects =
            fmt::format(R"(/objects=[{{{}, "material": {{"shader": "blinn_phong"}}}}])", object);
        // From behind, -x is on the right.
        const Pixels seen = lab.draw(scene, {objects});
        CHECK(seen(4, 3) == white);
        CHECK(seen(3, 3) == black);
    }
    const Pixels lower = lab.draw(scene, {"/camera/viewport=[0,0,1,0.5]", "/camera/background=[1,0,0]"});
    CHECK(lower(0, 7) == red);
    CHECK(lower(0, 0) == black);
    CHECK(lab.draw(scene, {R"(/objects=[{"mesh": "quad", "material": {"shader": "unlit"}}])",
                           R"(/camera={"frame_from": [0, 0]})"})
              .center() == white);
}

TEST_CASE("a skybox of six passes has Unity's order of faces, each upright from inside") {
    std::string passes;
    for (int face = 0; face < 6; ++face)
        passes += pass_with(fmt::format("return float4({}, at.uv, 1);", face), "", "ZWrite Off");
    Lab lab;
    for (int face = 0; const char* turn : {"0,0", "0,180", "0,90", "0,-90", "-90,0", "90,0"}) {
        const Pixels seen = lab.on_quad(shader_with(passes), {"/conventions=unity", "/objects=[]", "/sky=m",
                                                              fmt::format("/camera/rotation=[{},0]", turn)});
        CHECK(distance(seen(0, 0), {static_cast<float>(face++), 0.0625f, 0.9375f, 1}) < 1e-3);
    }
}

TEST_CASE("URP's DepthOnly pass draws the depth texture, and leaves shadows to the ShadowCaster") {
    Lab lab;
    const std::string hidden = "clip(-1); return 0;";
    const auto with = [&](const std::string& caster, const std::string& depth_only, const char* target) {
        const std::string shader =
            shader_with(pass_with("return 1;", "", R"(Tags { "LightMode" = "UniversalForward" })") +
                        pass_with(caster, "", R"(Tags { "LightMode" = "ShadowCaster" })") +
                        pass_with(depth_only, "", R"(Tags { "LightMode" = "DepthOnly" })"));
        const Pixels depths =
            lab.on_quad(shader,
                        {"/pipeline/depth_texture=drawn",
                         R"(/lights=[{"type": "directional", "direction": [0, 0, -1], "shadows": "hard"}])"},
                        {.target = target});
        return depths.center().x < 1;
    };
    CHECK(with(hidden, "return 0;", "camera_depth_texture"));
    CHECK(!with(hidden, "return 0;", "shadow_maps"));
    CHECK(!with("return 0;", hidden, "camera_depth_texture"));
    CHECK(with("return 0;", hidden, "shadow_maps"));
}

TEST_CASE("a vertex stage that uses no matrix has Unity's winding") {
    Lab lab;
    const std::string shader = shader_with(R"(Pass { ZTest Always Cull Off CGPROGRAM
        #pragma vertex vert
        #pragma fragment frag
        float4 vert(float2 at : POSITION) : SV_POSITION { return float4(at.x, at.y * _ProjectionParams.x, 0.5, 1); }
        float4 frag(float facing : VFACE) : SV_Target { return facing; } ENDCG })");
    const std::string clockwise = R"(/objects/0/mesh={"positions": [[-1, -1, 0], [-1, 3, 0], [3, -1, 0]]})";
    lab.on_each_platform([&] {
        for (const char* world : {"/conventions=tessera", "/conventions=unity"})
            CHECK(lab.on_quad(shader, {clockwise, world}).center().x == 1);
    });
}

TEST_CASE("the library's skyboxes show their textures as a built-in sky does") {
    Lab lab;
    const std::string scene =
        R"({"size": [24, 16], "textures": {"t": {"generate": {"type": "noise", "size": 16}, "mipmaps": false}},
        "camera": {"rotation": [10, 30, 0]}})";
    // Unity's panorama has +x in its middle, and is seen in a left-handed world.
    const Pixels theirs = lab.draw(scene, {"/conventions=unity", "/camera/rotation=[-10,60,0]",
                                           R"(/sky={"shader": "Skybox/Panoramic", "properties": {"_MainTex": "t"}})"});
    CHECK(steps_apart(theirs, lab.draw(scene, {R"(/sky={"type": "panorama", "texture": "t"})"}), 2) == 0);
    CHECK(distance(lab.draw(scene, {R"(/sky={"shader": "Skybox/6 Sided", "properties": {"_BackTex": "red"}})",
                                    "/textures/red={\"generate\": {\"type\": \"checker\", \"size\": 1, \"color\": "
                                    "[1,0,0], \"other_color\": [1,0,0]}}",
                                    "/conventions=unity", "/camera/rotation=[0,180,0]"})
                       .center(),
                   red) < 0.01);
}

}  // namespace
}  // namespace tessera::test
