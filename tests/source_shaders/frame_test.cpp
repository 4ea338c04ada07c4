// Source shaders in the frame, beside functors that draw the same.
#include <fmt/core.h>

#include "source_shaders/source_scenes.h"

namespace tessera::test {
namespace {

constexpr const char* all_conventions[] = {"opengl", "vulkan", "direct3d"};

/// The twin of the shader "unlit". A picture's top is at v = 1 in OpenGL, and so is a mesh's, so it needs no branch.
struct Twins : Project {
    Twins() {
        write("twin.vert", R"(#version 330
            in vec3 aPos; in vec2 aUv; out vec2 uv;
            uniform mat4 mvp;
            void main() { uv = aUv; gl_Position = mvp * vec4(aPos, 1); })");
        write("twin.frag", R"(#version 330
            in vec2 uv; out vec4 color;
            uniform sampler2D picture;
            void main() { color = texture(picture, uv); })");
    }

    /// The objects overlap each other and a functor's floor, and one is mirrored.
    Pixels with(const std::string& material, const std::string& conventions, std::vector<std::string> overrides = {}) {
        overrides.insert(overrides.begin(), {"/materials/m=" + material, "/shaders/twin/conventions=" + conventions});
        return draw(
            R"({"size": [48, 36], "camera": {"position": [1, 1.5, 3], "look_at": [0, 0, 0], "near": 2.6, "far": 5},
            "textures": {"noise": {"generate": {"type": "noise", "size": 16}}},
            "shaders": {"twin": {"vertex": "twin.vert", "fragment": "twin.frag", "bind": {"mvp": "object_to_clip"}}},
            "ambient": [0.2, 0.2, 0.2], "pipeline": {"shadow_resolution": 64, "shadow_cascades": 1},
            "lights": [{"type": "directional", "direction": [1, -2, 0.5], "shadows": "hard"}],
            "objects": [{"mesh": "cube", "material": "m", "rotation": [10, 20, 30]},
                        {"mesh": "cube", "material": "m", "position": [0.9, 0.2, 0], "scale": [-0.8, 0.7, 0.6]},
                        {"mesh": "cube", "material": "m", "position": [-1, 0.4, 0.5], "scale": 0.6},
                        {"mesh": "quad", "rotation": [-90, 0, 0], "position": [0, -0.4, 0], "scale": 5}]})",
            overrides);
    }
};

const std::string functor = R"({"shader": "unlit", "properties": {"main_tex": "noise"}})",
                  in_glsl = R"({"shader": "twin", "properties": {"picture": "noise"}})";

/// The two round their matrices differently, so a pixel on an edge may fall to the other side.
int far_apart(const Pixels& a, const Pixels& b) {
    return a.count([&](int x, int y) { return distance(a(x, y), b(x, y)) > 0.02; });
}

TEST_CASE("objects in each of the conventions draw, clip, hide and shadow as a functor's do") {
    Twins twins;
    const Pixels expected = twins.with(functor, "opengl");
    CHECK(far_apart(expected, twins.with(functor, "opengl", {"/lights/0/shadows=none"})) > 20);
    for (const char* conventions : all_conventions) {
        CAPTURE(conventions);
        CHECK(far_apart(expected, twins.with(in_glsl, conventions)) <= 2);
        CHECK(twins.warnings.empty());
    }
    CHECK(far_apart(twins.with(functor, "opengl", {"/pipeline/path=deferred"}),
                    twins.with(in_glsl, "opengl", {"/pipeline/path=deferred"})) <= 2);
}

TEST_CASE("separate matrices, and old GLSL's own, place objects alike") {
    Twins twins;
    const Pixels expected = twins.with(functor, "opengl");
    twins.write("apart.vert", R"(#version 330
        in vec3 aPos; in vec2 aUv; out vec2 uv;
        uniform mat4 model, view, projection;
        void main() { uv = aUv; gl_Position = projection * view * model * vec4(aPos, 1); })");
    for (const char* conventions : all_conventions) {
        CHECK(far_apart(expected, twins.with(in_glsl, conventions,
                                             {"/shaders/twin/vertex=apart.vert",
                                              R"(/shaders/twin/bind={"model": "object_to_world"})"})) <= 2);
    }
    twins.write("old.vert", "void main() { gl_TexCoord[0] = gl_MultiTexCoord0; gl_Position = ftransform(); }");
    twins.write("old.frag",
                "uniform sampler2D picture; void main() { gl_FragColor = texture2D(picture, gl_TexCoord[0].xy); }");
    CHECK(far_apart(expected, twins.with(in_glsl, "opengl",
                                         {R"(/shaders/twin={"vertex": "old.vert", "fragment": "old.frag"})"})) <= 2);
    CHECK(twins.warnings.empty());
}

TEST_CASE("an object with a source shader is in the depth texture, but for what it discards") {
    Twins twins;
    const auto depths = [&](const std::string& material) {
        return twins.with(material, "opengl",
                          {R"(/features=[{"type": "image_effect", "material": {"shader": "show_depth"}}])"});
    };
    const Pixels expected = depths(functor);
    CHECK(far_apart(expected, depths(in_glsl)) <= 2);
    twins.write("twin.frag",
                "#version 330\nin vec2 uv; uniform sampler2D picture; void main() { if (uv.x < 0.5) discard; }");
    CHECK(far_apart(expected, depths(in_glsl)) > 20);
}

TEST_CASE("the frame's matrices have their closed forms") {
    Project project;
    project.write("show.vert",
                  "#version 330\nvoid main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : "
                  "-1, 0, 1); }");
    project.write("show.frag",
                  "#version 330\nuniform mat4 m; uniform vec4 v; out vec4 color; void main() { color = m * v; }");
    // The camera stands at z = 5 and sees 90 degrees, from 1 to 3 away. The object is twice as wide, at z = 2.
    const auto applied = [&](const std::string& matrix, const std::string& vector,
                             const std::string& conventions = "opengl") {
        return project
            .draw(R"({"size": [2, 2], "camera": {"position": [0, 0, 5], "fov": 90, "near": 1, "far": 3},
                "targets": {"out": {"format": "rgba32f"}}, "output": "out",
                "materials": {"m": {"shader": {"vertex": "show.vert", "fragment": "show.frag"}, "state": {"cull": "none"}}},
                "command_buffers": [{"event": "after_everything", "commands": [{"op": "set_render_target", "colors": ["out"]},
                    {"op": "draw_procedural", "material": "m", "vertex_count": 3, "position": [0, 0, 2], "scale": [2, 1, 1]}]}]})",
                  {"/materials/m/shader/bind/m=" + matrix, "/materials/m/properties/v=" + vector,
                   "/materials/m/shader/conventions=" + conventions})
            .center();
    };
    const auto check = [&](const std::string& forth, const std::string& back, const std::string& from, Vec4f to) {
        CAPTURE(forth);
        CHECK(distance(applied(forth, from), to) < 1e-5);
        const std::string result = '[' + std::to_string(to.x) + ',' + std::to_string(to.y) + ',' +
                                   std::to_string(to.z) + ',' + std::to_string(to.w) + ']';
        CHECK(distance(applied(back, result), {1, 1, 2, 1}) < 1e-5);
    };
    const std::string point = "[1, 1, 2, 1]";
    check("object_to_world", "world_to_object", point, {2, 1, 4, 1});
    check("object_to_view", "view_to_object", point, {2, 1, -1, 1});
    check("object_to_clip", "clip_to_object", point, {2, 1, -1, 1});
    check("view", "inverse_view", point, {1, 1, -3, 1});
    check("view_projection", "inverse_view_projection", point, {1, 1, 3, 3});
    check("projection", "inverse_projection", point, {1, 1, -7, -2});
    CHECK(distance(applied("object_to_clip", point, "vulkan"), {2, -1, 0, 1}) < 1e-5);
    CHECK(distance(applied("object_to_clip", point, "direct3d"), {2, 1, 0, 1}) < 1e-5);
    CHECK(distance(applied("normal_to_view", "[1, 1, 1, 0]"), {0.5f, 1, 1, 0}) < 1e-5);
}

TEST_CASE("a blit keeps a picture upright in each of the conventions, with or without a vertex stage") {
    Twins twins;
    twins.write(
        "plain.vert",
        "#version 330\nin vec3 aPos; in vec2 aUv; out vec2 uv; void main() { uv = aUv; gl_Position = vec4(aPos, 1); }");
    const char* const scene = R"({"size": [8, 8], "targets": {"out": {}}, "output": "out",
        "textures": {"noise": {"generate": {"type": "noise", "size": 8}, "filter": "point"}},
        "commands": [{"op": "blit", "source": "noise", "dest": "out"}]})";
    const Pixels expected = twins.draw(scene);
    for (const std::string conventions : all_conventions) {
        for (const std::string vertex :
             {"", R"("vertex": "plain.vert",)", R"("vertex": "twin.vert", "bind": {"mvp": "object_to_clip"},)"}) {
            CAPTURE(conventions);
            CAPTURE(vertex);
            const std::string shader = "/commands/0/material/shader";
            CHECK(expected.differences(
                      twins.draw(scene, {fmt::format(R"({}={{{}"fragment": "twin.frag"}})", shader, vertex),
                                         fmt::format("{}/conventions={}", shader, conventions)})) == 0);
            CHECK(twins.warnings.empty());
        }
    }
}

TEST_CASE("an image effect filters the camera's colour") {
    Project project;
    project.write("swap.frag", R"(#version 330
        uniform sampler2D screen; uniform vec3 eye; in vec2 uv; out vec4 color;
        void main() { color = vec4(texture(screen, uv).gr, eye.z, 1); })");
    CHECK(project
              .draw(R"({"size": [4, 4], "camera": {"background": [1, 0, 0], "position": [0, 0, 1]}, "features": [
        {"type": "image_effect", "material": {"shader": {"fragment": "swap.frag", "bind": {"eye": "camera_position"}}}}]})")
              .center() == Vec4f{0, 1, 1, 1});
    CHECK(project.warnings.empty());
}

TEST_CASE("a separate sampler replaces the texture's own") {
    Project project;
    const std::string code =
        R"(layout(binding = 0) uniform texture2D picture; layout(binding = 1) uniform sampler edges;
        void main() { color = texture(sampler2D(picture, edges), vec2(1.25, 0.25)) - texture(sampler2D(picture, edges), vec2(0.25)); })";
    const auto step_with = [&](const std::string& wrap) {
        return project
            .cover(code,
                   R"({"picture": {"generate": {"type": "noise", "size": 8}}, "edges": {"wrap": ")" + wrap + "\"}}")
            .center()
            .x;
    };
    CHECK(step_with("repeat") == 0);
    CHECK(step_with("clamp") != 0);
}

TEST_CASE("a mesh has further attributes, and integers keep all their bits") {
    Project project;
    project.write("a.vert", R"(#version 330
        in vec3 position; layout(location = 5) in uint code; in vec2 weight; flat out vec4 value;
        void main() { value = vec4(code - 4000000000u, weight, 1); gl_Position = vec4(position, 1); })");
    project.write("a.frag", "#version 330\nflat in vec4 value; out vec4 color; void main() { color = value; }");
    const char* const scene = R"({"size": [2, 2], "targets": {"out": {"format": "rgba32f"}}, "output": "out",
        "meshes": {"m": {"positions": [[-1, -1, 0], [3, -1, 0], [-1, 3, 0]],
                         "attributes": {"id": {"uints": [0, 0, 4000000007]}, "weight": [[0, 0], [0, 0], [2, 3]]}}},
        "commands": [{"op": "set_render_target", "colors": ["out"]}, {"op": "draw_mesh", "mesh": "m",
            "material": {"shader": {"vertex": "a.vert", "fragment": "a.frag", "inputs": {"5": "id"}}}}]})";
    CHECK(project.draw(scene).center() == Vec4f{7, 2, 3, 1});
    CHECK_ERROR(project.draw(scene, {"/meshes/m/attributes/weight=[1, 2]"}), "/meshes/m", "weight");
    CHECK_ERROR(project.draw(scene, {"/meshes/m/attributes/weight/1=[1]"}), "/weight/1", "as many");
    CHECK_ERROR(project.draw(scene, {"/meshes/m/attributes/uv=[1, 2, 3]"}), "\"uvs\"");

    const float numbers[] = {-1, -1, 0, 3, -1, 0, -1, 3, 0, 0, 0, 0, 0, 5, 6};
    project.write("a.bin", {reinterpret_cast<const char*>(numbers), sizeof numbers});
    project.write("a.gltf", R"({"asset": {"version": "2.0"}, "buffers": [{"uri": "a.bin", "byteLength": 60}],
        "bufferViews": [{"buffer": 0, "byteLength": 60}], "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                      {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC2"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "_WEIGHT": 1}}]}]})");
    const Scene model = project.load(R"({"camera": {}, "objects": [{"model": "a.gltf"}]})");
    CHECK(model.objects.back().mesh->data().attributes.at("_WEIGHT")[2].xy() == Vec2f{5, 6});
}

TEST_CASE("kernels and draws write buffers and images, for that frame only") {
    Project project;
    project.write("count.comp", R"(#version 450
        layout(local_size_x = 4, local_size_y = 2) in;
        layout(rgba32f) uniform image2D canvas;
        layout(std430) readonly buffer Seen { uint seen[]; };
        layout(std430) buffer Counts { uint total; };
        void main() {
            ivec2 at = ivec2(gl_GlobalInvocationID.xy);
            atomicAdd(total, 1u);
            barrier();
            imageStore(canvas, at, imageLoad(canvas, at) + vec4(at, seen[gl_WorkGroupID.x], 0));
        })");
    project.write("count.frag", R"(#version 450
        layout(rgba32f) uniform image2D canvas;
        layout(std430) buffer Counts { uint total; };
        void main() {
            atomicAdd(total, 10u);
            imageStore(canvas, ivec2(gl_FragCoord.xy), imageLoad(canvas, ivec2(gl_FragCoord.xy)) + vec4(0, 0, 0, gl_FragCoord.y));
        })");
    const char* const json =
        R"({"size": [4, 2], "targets": {"out": {"format": "rgba32f"}, "unseen": {}}, "output": "out",
        "buffers": {"counts": {"ints": [100]}}, "commands": [
        {"op": "dispatch_compute", "groups": [1], "material": {"shader": {"compute": "count.comp"},
            "properties": {"canvas": "out", "Seen": "counts", "Counts": "counts"}}},
        {"op": "blit", "dest": "unseen", "material": {"shader": {"fragment": "count.frag"},
            "properties": {"canvas": "out", "Counts": "counts"}}}]})";
    const Scene scene = project.load(json);
    Renderer renderer;
    for (int frame = 0; frame < 2; ++frame) {
        // In OpenGL, row 1 is the upper one.
        CHECK(Pixels(*renderer.render(scene).image)(3, 0) == Vec4f{3, 1, 108, 1.5f});
        const std::shared_ptr<const Buffer> counts = renderer.render(scene, {.target = "counts"}).buffer;
        CHECK(static_cast<int>(counts->bytes()[0]) == 188);
    }
    CHECK_ERROR(project.draw(json, {R"(/commands/0/material/properties/canvas={"generate": "checker"})"}),
                "needs a target");
}

}  // namespace
}  // namespace tessera::test
