// Tessellation and geometry stages in scenes: their keys, their shadows, and what the frame debugger says of them.
#include <nlohmann/json.hpp>

#include <tessera/golden/inspect.h>

#include "source_shaders/source_scenes.h"

namespace tessera::test {
namespace {

/// Each patch is a point. The geometry stage makes a roof of it, as wide as the camera is high over the ground.
constexpr const char* roofed = R"json({"size": [32, 32],
    "pipeline": {"shadow_cascades": 1, "shadow_distance": 10, "shadow_resolution": 256},
    "camera": {"position": [0, 4, 0], "look_at": [0, 0, 0], "up": [0, 0, -1], "orthographic_size": 4},
    "lights": [{"type": "directional", "direction": [1, -1, 0], "shadows": "hard"}],
    "shaders": {"roof": {
        "vertex": {"source": "#version 410\nin vec3 position; out vec3 p; void main() { p = position; }"},
        "tess_evaluation": {"source": ["#version 410", "layout(quads) in; in vec3 p[]; out vec3 q; uniform vec3 camera_position;",
            "void main() { q = p[0] + (gl_TessCoord.yzx - vec3(0.5, 0, 0.5)) * camera_position.y / 2; }"]},
        "geometry": {"source": ["#version 410", "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;",
            "in vec3 q[]; uniform mat4 object_to_clip;",
            "void main() { for (int i = 0; i < 3; ++i) { gl_Position = object_to_clip * vec4(q[i], 1); EmitVertex(); } }"]},
        "fragment": {"source": "#version 410\nout vec4 color; void main() { color = vec4(1, 0, 0, 1); }"}}},
    "objects": [{"mesh": "plane", "scale": 9},
                {"mesh": {"positions": [[-2, 3, 0]], "topology": "patches", "patch_size": 1}, "material": {"shader": "roof"}}]})json";

TEST_CASE("a shader casts the shadow of what its stages make, at the detail that the camera sees") {
    const Pixels image = Project().draw(roofed);
    // The roof is 8 pixels a side, and its shadow lies 12 to the right.
    CHECK(image.count(red) == 64);
    CHECK(image(8, 16) == red);
    for (const Vec2i inside : {Vec2i{17, 13}, {22, 18}}) CHECK(image(inside.x, inside.y) == black);
    for (const Vec2i outside : {Vec2i{14, 16}, {25, 16}, {20, 10}, {20, 21}})
        CHECK(image(outside.x, outside.y).y > 0.5f);
}

TEST_CASE("a patch's size and a restart are checked where they are written") {
    Project project;
    CHECK_ERROR(project.load(roofed, {"/objects/1/mesh/patch_size=33"}), "/objects/1/mesh/patch_size", "32");
    CHECK_ERROR(project.load(roofed, {"/objects/1/mesh/topology=points"}), "/objects/1/mesh/patch_size", "only for");
    CHECK_ERROR(project.load(roofed, {"/objects/1/mesh/indices=[0,-2]"}), "/objects/1/mesh/indices/1");
    CHECK(project.draw(roofed, {"/objects/1/mesh/indices=[-1,0,-1]"}).count(red) == 64);
}

TEST_CASE("the frame debugger describes the stages, and traces a pixel through every layer") {
    const Scene scene = Project().load(R"json({"size": [4, 4], "output": "stack",
        "targets": {"stack": {"format": "rgba32f", "kind": "array", "layers": 4}},
        "commands": [{"op": "set_render_target", "colors": [{"target": "stack", "layer": 1}], "layers": 3},
                     {"op": "draw_procedural", "vertex_count": 4, "instance_count": 2, "topology": "patches", "patch_size": 2,
                      "material": {"shader": {
            "vertex": {"source": "#version 410\nvoid main() {}"},
            "tess_evaluation": {"source": "#version 410\nlayout(quads) in; void main() { gl_Position = vec4(gl_TessCoord * 2 - 1, 1); }"},
            "geometry": {"source": ["#version 410", "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out; out float id;",
                "void main() { for (int i = 0; i < 3; ++i) {",
                "gl_Position = gl_in[i].gl_Position; id = gl_PrimitiveIDIn; gl_Layer = 2 - gl_PrimitiveIDIn; EmitVertex(); } }"]},
            "fragment": {"source": "#version 410\nin float id; out vec4 color; void main() { color = vec4(id + 5); }"}}}}]})json");
    const auto found = nlohmann::json::parse(inspect_frame(Renderer().record(scene), {.pixel = Vec2i{0, 3}}).json);

    const nlohmann::json& draw = found["frame"].back();
    CHECK(draw["patch_size"] == 2);
    CHECK(draw["tessellation"]["domain"] == "quads");
    CHECK(draw["geometry"]["max_vertices"] == 3);
    CHECK(draw["targets"].size() == 3);
    CHECK(draw["counts"]["primitives"] == 8);

    REQUIRE(found["history"].size() == 4);
    for (int i = 0; const nlohmann::json& fragment : found["history"]) {
        CHECK(fragment["layer"] == 1 + i / 2);
        CHECK(fragment["primitive"] == 1 - i / 2);
        CHECK(fragment["instance"] == i % 2);
        CHECK(fragment["after"]["colors"][0][0] == 6 - i / 2);
        CHECK(fragment["named_outputs"][0]["target"] == "stack layer " + std::to_string(2 + i / 2));
        ++i;
    }
}

}  // namespace
}  // namespace tessera::test
