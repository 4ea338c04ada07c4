// Several materials, instances and procedural geometry. Each must draw, in every pass, what plain objects would.
#include <fmt/format.h>

#include <tessera/pipeline/surface_shader.h>

#include "support/support.h"

namespace tessera::test {
namespace {

const char* const object_stage = R"({
    "size": [48, 32], "pipeline": {"shadow_distance": 12, "shadow_cascades": 1, "shadow_resolution": 128},
    "camera": {"position": [0, 3, 5], "look_at": [0, 0.5, 0], "far": 20}, "features": ["motion_vectors"],
    "ambient": [0.2, 0.2, 0.2],
    "lights": [{"type": "directional", "direction": [0.6, -1, 0.2], "shadows": "hard"},
               {"type": "spot", "position": [0, 5, 1], "angle": 90, "color": [0, 2, 0], "shadows": "hard"}],
    "meshes": {"left": {"positions": [[-2, 0, 0], [0, 0, 0], [-1, 2, -1]]},
               "right": {"positions": [[0, 0, 0], [2, 0, 0], [1, 2, -1]]},
               "both": {"positions": [[-2, 0, 0], [0, 0, 0], [-1, 2, -1], [2, 0, 0], [1, 2, -1]],
                        "indices": [0, 1, 2, 1, 3, 4], "submeshes": [{"count": 3}, {"count": 3}]}},
    "buffers": {"places": {"transforms": [{"position": [-1.5, 0, 0]}, {"position": [1.5, 0.5, 0], "rotation": [20, 30, 0]}]}},
    "shaders": {
        "plain": {"fragment": {"source": "#version 430\nout vec4 c; void main() { c = vec4(1); }"}, "vertex": {"source":
            "#version 430\nin vec4 position; uniform mat4 object_to_clip; void main() { gl_Position = object_to_clip * position; }"}},
        "instancing": {"fragment": {"source": "#version 430\nout vec4 c; void main() { c = vec4(1); }"}, "vertex": {"source": [
            "#version 430", "in vec4 position; uniform mat4 object_to_clip; readonly buffer instance_transforms { mat4 m[]; };",
            "void main() { gl_Position = object_to_clip * (m[gl_InstanceID] * position); }"]}},
        "triangle": {"fragment": {"source": "#version 430\nout vec4 c; void main() { c = vec4(1); }"}, "vertex": {"source": [
            "#version 430", "uniform mat4 object_to_clip; const vec3 p[] = {vec3(-2, 0, 0), vec3(0), vec3(-1, 2, -1)};",
            "void main() { gl_Position = object_to_clip * vec4(p[gl_VertexID] + vec3(2 * gl_InstanceID, 0, 0), 1); }"]}}},
    "materials": {"red": {"shader": "blinn_phong", "properties": {"diffuse": [1, 0, 0]}},
                  "blue": {"shader": "pbr", "properties": {"base_color": [0, 0, 1], "metallic": 0}},
                  "white": {"shader": "unlit"},
                  "glaze": {"shader": "unlit", "properties": {"color": [0, 1, 0, 0.5]}, "state": {"blend": "alpha"}}},
    "objects": [{"mesh": "plane", "scale": 10},
                {"position": {"keyframes": [[-1, [-9, 0.6, 0]], [1, [9, 0.6, 0]]]},
                 "rotation": {"keyframes": [[-1, [0, -90, 0]], [1, [0, 90, 0]]]}}]})";

Scene staged(const std::string& children) { return scene_of(object_stage, {"/objects/1/children=" + children}); }

/// `edges` is how many pixels may be further apart than `limit`.
void check_target(const Scene& actual, const Scene& expected, const std::string& target, double limit, int edges) {
    const Pixels a = render(actual, {.target = target}), b = render(expected, {.target = target});
    CAPTURE(target);
    CHECK(a.count([&](int x, int y) { return !(distance(a(x, y), b(x, y)) <= limit); }) <= edges);
}

/// Compares the picture and each of the frame's textures, on both paths.
void check_alike(Scene actual, Scene expected, int edges = 2) {
    const auto check = [&](const char* target, double limit) { check_target(actual, expected, target, limit, edges); };
    for (Scene* scene : {&actual, &expected}) {
        scene->pipeline.depth_texture = DepthTexture::drawn;
        scene->pipeline.depth_normals_texture = true;
    }
    check("", 0.01);
    check("camera_depth_texture", 1e-5);
    check("camera_depth_normals_texture", 0.02);
    check("motion_vectors_texture", 1e-4);
    for (Scene* scene : {&actual, &expected}) {
        scene->pipeline.path = RenderPath::deferred;
        scene->pipeline.depth_normals_texture = false;
        scene->pipeline.reversed_z = true;
    }
    check("", 0.01);
    check("gbuffer2", 0.01);
    check("motion_vectors_texture", 1e-4);
}

TEST_CASE("each material draws its submesh, and further ones draw the last again") {
    const std::string left = R"({"mesh": "left", "material": "red"})",
                      right = R"({"mesh": "right", "material": "blue"})";
    check_alike(staged(R"([{"mesh": "both", "materials": ["red", "blue"]}])"), staged("[" + left + "," + right + "]"),
                0);
    check_alike(staged(R"([{"mesh": "both", "materials": ["red"]}])"), staged("[" + left + "]"), 0);
    check_alike(staged(R"([{"mesh": "both", "materials": ["red", "blue", "glaze"]}])"),
                staged("[" + left + "," + right + R"(, {"mesh": "right", "material": "glaze"}])"), 0);
    check_alike(staged(R"([{"mesh": "both", "material": "red"}])"),
                staged("[" + left + R"(, {"mesh": "right", "material": "red"}])"), 0);

    // The later material wins, even where only it could go into the G-buffer.
    const std::string covered = R"(/objects/1/children=[{"mesh": "left", "materials": ["white", "red"]}])";
    CHECK(render(object_stage, {covered, "/objects/0={}", "/pipeline/path=deferred"}).count(white) == 0);
}

TEST_CASE("commands draw a whole object once, or one submesh") {
    const auto painted = [](const std::string& object, const std::string& command) {
        const Pixels image = render(
            object_stage,
            {"/objects=[" + object + "]", "/camera/layers=[1]", "/pipeline/color_space=gamma",
             R"(/command_buffers=[{"event": "after_skybox", "commands": [{"material": "glaze", )" + command + "}]}]"});
        const auto on = [&](bool right) {
            return image.count(
                       [&](int x, int y) { return (x >= 24) == right && std::abs(image(x, y).y - 0.5) < 0.01; }) > 20;
        };
        return std::string(on(false) ? "left" : "") + (on(true) ? "right" : "");
    };
    const std::string one = R"({"name": "it", "mesh": "both"})",
                      three = R"({"name": "it", "mesh": "both", "materials": ["red", "red", "red"]})";
    for (const std::string& object : {one, three}) {
        CHECK(painted(object, R"("op": "draw_object", "object": "it")") == "leftright");
        CHECK(painted(object, R"("op": "draw_object", "object": "it", "submesh": 1)") == "right");
        CHECK_ERROR(painted(object, R"("op": "draw_object", "object": "it", "submesh": 2)"), "no submesh 2");
    }
    CHECK(painted(one, R"("op": "draw_mesh", "mesh": "both", "submesh": 0)") == "left");
}

TEST_CASE("a mesh from a file has a submesh for each run of one material") {
    const ScratchFolder folder;
    folder.write("two.mtl", "newmtl a\nKd 1 0 0\nnewmtl b\nKd 0 1 0\n");
    const auto file = folder.write("two.obj",
                                   "mtllib two.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\n"
                                   "usemtl a\nf 1 2 3\nf 2 4 3\nusemtl b\nf 1 2 4\n");
    const Scene scene = staged(fmt::format(R"([{{"mesh": {{"file": "{}"}}}}])", file.string()));
    const std::vector<Submesh>& parts = scene.objects.back().mesh->data().submeshes;
    REQUIRE(parts.size() == 2);
    CHECK(std::array{parts[0].first, parts[0].count, parts[1].first, parts[1].count} == std::array{0U, 6U, 6U, 3U});
}

std::string two_cubes(const std::string& material) {
    return fmt::format(R"([{{"mesh": "cube", "material": {0}, "position": [-1.5, 0, 0]}},
                           {{"mesh": "cube", "material": {0}, "position": [1.5, 0.5, 0], "rotation": [20, 30, 0]}}])",
                       material);
}

std::string instanced_cube(const std::string& material, const std::string& instances) {
    return fmt::format(R"([{{"mesh": "cube", "material": {}, "instances": {{{}}}}}])", material, instances);
}

const char* const listed =
    R"("transforms": [{"position": [-1.5, 0, 0]}, {"position": [1.5, 0.5, 0], "rotation": [20, 30, 0]}])";

TEST_CASE("instances are drawn in every pass as objects of their own would be") {
    for (const char* instances :
         {listed, R"("transforms": "places")", R"("transforms": "places", "arguments": {"ints": [36, 2, 0, 0, 0]})"}) {
        CAPTURE(instances);
        check_alike(staged(instanced_cube(R"("red")", instances)), staged(two_cubes(R"("red")")));
    }
    const std::string plain = R"({"shader": "plain"})";
    check_alike(staged(instanced_cube(plain, listed)), staged(two_cubes(plain)));
    check_alike(staged(instanced_cube(R"({"shader": "instancing"})", R"("transforms": "places")")),
                staged(two_cubes(plain)));
}

TEST_CASE("a source shader's normals and motion are worked out from its depth") {
    // Where a face is under three pixels wide, no neighbour tells its slope.
    check_alike(staged(two_cubes(R"({"shader": "plain"})")), staged(two_cubes(R"("white")")), 24);
}

TEST_CASE("a material's own passes put a source shader into the G-buffer, with exact normals and motion") {
    const auto shader = [](const char* uniforms, const char* vertex, const char* fragment) {
        return fmt::format(
            R"({{"vertex": {{"source": ["#version 430", "in vec4 position; in vec3 normal; out vec4 a, b; {}",
                 "readonly buffer instance_transforms {{ mat4 places[]; }}; uniform mat4 object_to_clip;",
                 "void main() {{ mat4 m = places[gl_InstanceID]; gl_Position = object_to_clip * (m * position); {} }}"]}},
                "fragment": {{"source": ["#version 430", "in vec4 a, b; layout(location = 0) out vec4 c[{}];",
                 "void main() {{ {} }}"]}}}})",
            uniforms, vertex, std::string_view(fragment).starts_with("c[3]") ? 4 : 1, fragment);
    };
    const std::string material = fmt::format(
        R"({{"shader": "instancing", "passes": {{"depth_normals": {}, "gbuffer": {}, "motion_vectors": {}}}}})",
        shader("uniform mat4 object_to_view; uniform float camera_far;",
               "a = vec4(mat3(object_to_view * m) * normal, -(object_to_view * m * position).z / camera_far);",
               "c[0] = a;"),
        shader("uniform mat4 object_to_world;", "a = object_to_world * m * vec4(normal, 0);",
               "c[3] = vec4(exp2(-vec3(0.2, 0, 0)), 1); c[0] = vec4(1, 0, 0, 1); c[1] = vec4(0, 0, 0, 0.4); "
               "c[2] = vec4(a.xyz * 0.5 + 0.5, 0);"),
        shader("uniform mat4 previous_object_to_world, previous_view_projection;",
               "a = gl_Position; b = previous_view_projection * previous_object_to_world * m * position;",
               "c[0] = vec4((a.xy / a.w - b.xy / b.w) * vec2(0.5, -0.5), 0, 1);"));
    Scene actual = staged(instanced_cube(material, R"("transforms": "places")")),
          expected = staged(two_cubes(R"("red")"));
    actual.pipeline.depth_normals_texture = expected.pipeline.depth_normals_texture = true;
    check_target(actual, expected, "camera_depth_normals_texture", 1e-3, 2);
    check_target(actual, expected, "motion_vectors_texture", 1e-4, 2);
    actual.pipeline.depth_normals_texture = expected.pipeline.depth_normals_texture = false;
    actual.pipeline.path = expected.pipeline.path = RenderPath::deferred;
    check_target(actual, expected, "", 0.01, 2);
    CHECK_ERROR(staged(two_cubes(R"({"shader": "plain", "passes": {"forward": "unlit"}})")), "/passes/forward");
}

/// Makes the triangles "left" and "right" of nothing but ids.
struct TwoTriangles {
    static constexpr LightingModel model = LightingModel::blinn_phong;

    static void vertex(Vertex& v) {
        const Float top = select(v.vertex_id == 2, 1, 0);
        v.position = {select(v.vertex_id == 0, -2, 0) - top + 2 * to_float(v.instance_id), 2 * top, -top, 1};
    }
    static Surface surface(const SurfacePoint& at) { return {.albedo = {1, 0, 0}, .normal = at.normal}; }
};

TEST_CASE("procedural geometry is drawn in every pass as its mesh would be") {
    const char* const made =
        R"([{"procedural": {"vertex_count": 3}, "instances": {"count": 2}, "material": {"shader": "triangle"}}])";
    check_alike(staged(made), staged(R"([{"mesh": "both", "material": {"shader": "plain"}}])"));

    Scene scene = staged(made);
    scene.objects.back().material =
        make_material(std::make_shared<const Shader>(surface_shader<TwoTriangles>("two_triangles", "")));
    check_alike(scene, staged(R"([{"mesh": "both", "material": "red"}])"));
}

TEST_CASE("instances that a kernel moves in a persistent buffer have motion vectors") {
    const std::vector<std::string> simulated{
        "/objects/1=" +
            std::string(
                R"({"mesh": "cube", "position": [0, 0.6, 0], "instances": {"transforms": "places", "count": 1}})"),
        "/buffers/places/persistent=true",
        R"(/commands=[{"op": "dispatch_compute", "groups": [1], "material": {"properties": {"Places": "places"}, "shader":
            {"compute": {"source": "#version 430\nlayout(local_size_x = 1) in; buffer Places { mat4 m; }; void main() { m[3].x += 0.25; }"}}}}])"};
    const std::string keyed =
        R"(/objects/1={"mesh": "cube", "position": {"keyframes": [[0, [-1.25, 0.6, 0]], [1, [13.75, 0.6, 0]]]}})";
    const FrameOptions options{.time = 3 / 60.0, .target = "motion_vectors_texture"};
    const Pixels actual = render(object_stage, simulated, options), expected = render(object_stage, {keyed}, options);
    CHECK(actual.worst([&](int x, int y) { return distance(actual(x, y), expected(x, y)); }) < 1e-4);
    CHECK(actual.count([&](int x, int y) { return actual(x, y).x > 0.01; }) > 20);
}

TEST_CASE("an object is culled by its listed instances or its own bounds, and else not at all") {
    const auto draws = [](const std::string& keys) {
        return count_commands<command::Draw>(
            scene_of(object_stage, {"/lights=[]", "/features=[]", "/objects=[{" + keys + "}]"}));
    };
    const int none = draws(""), one = none + 1;
    const std::string away = R"("mesh": "cube", "position": [50, 0, 0], )";
    CHECK(draws(away + R"("instances": {"transforms": [{}, {"position": [-50, 0, 0]}]})") == one);
    CHECK(draws(away + R"("instances": {"transforms": [{}, {}]})") == none);
    CHECK(draws(away + R"("instances": {"transforms": "places"})") == one);
    CHECK(draws(away + R"("instances": {"transforms": "places"}, "bounds": {"min": [-3, -3, -3], "max": [3, 3, 3]})") ==
          none);
    CHECK(draws(away + R"("bounds": {"min": [-50, 0, 0], "max": [0, 0, 0]})") == one);
}

TEST_CASE("objects whose parts do not fit together are refused, with the place") {
    const auto with = [](const std::string& keys) { return render(staged("[{" + keys + "}]")); };
    CHECK_ERROR(with(R"("mesh": "cube", "instances": {"transforms": "places", "count": 3})"), "/children/0", "too few");
    CHECK_ERROR(with(R"("mesh": "cube", "instances": {})"), "/children/0/instances", "need");
    CHECK_ERROR(with(R"("mesh": "cube", "material": {"shader": "plain"}, "instances": {"transforms": "places"})"),
                "/children/0", "instance_transforms");
    CHECK_ERROR(with(R"("procedural": {"vertex_count": 3})"), "/children/0/procedural", "material");
    CHECK_ERROR(with(R"("materials": ["red"])"), "/children/0/materials", "mesh");
    CHECK_ERROR(with(R"("mesh": "cube", "materials": [])"), "/children/0/materials");
    CHECK_ERROR(with(R"("mesh": "cube", "bounds": {"min": [1, 0, 0], "max": [0, 0, 0]})"), "/children/0/bounds");
    CHECK_ERROR(with(R"("mesh": {"positions": [[0, 0, 0]], "submeshes": [{"count": 3}]})"), "/children/0/mesh",
                "only 1");
}

}  // namespace
}  // namespace tessera::test
