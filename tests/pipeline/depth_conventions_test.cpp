// Reversed Z, infinite far planes, own projections and mirrors: the same scenes under each, and closed forms.
#include <cmath>

#include <fmt/format.h>

#include <tessera/pipeline/shader_inputs.h>

#include "support/support.h"

namespace tessera::test {
namespace {

using Changes = std::vector<std::string>;

Changes operator+(Changes changes, const Changes& more) {
    changes.insert(changes.end(), more.begin(), more.end());
    return changes;
}

const char* const yard = R"({
    "size": [80, 40], "pipeline": {"shadow_distance": 14, "shadow_cascades": 2, "shadow_resolution": 256},
    "camera": {"position": [0, 2, 5], "look_at": [0, 1, 0], "near": 0.5, "far": 60},
    "ambient": [0.2, 0.2, 0.2], "sky": "gradient", "environment": false, "fog": {"start": 4, "end": 16},
    "lights": [{"type": "directional", "direction": [0.6, -1, -0.4], "shadows": "soft"},
               {"type": "point", "position": [-2, 1, 1.5], "color": [3, 0.5, 0], "range": 4}],
    "objects": [{"name": "world", "children": [
        {"mesh": "plane", "position": [0, 0.02, 0], "scale": 12},
        {"name": "cube", "mesh": "cube", "scale": 1.5, "rotation": [0, 30, 0],
         "position": {"keyframes": [[-1, [-13.5, 0.8, 0]], [1, [10.5, 0.8, 0]]]}},
        {"mesh": {"generate": {"type": "sphere", "segments": 12}}, "position": [1.2, 1.1, 0], "scale": 2},
        {"mesh": {"positions": [[-3, 0.1, -2], [3, 0.1, -2], [0, 4, -3]]}},
        {"position": [3, 2, 0], "particles": {"rate": 2, "size": [1, 1], "box": [1, 1, 1]}}]}]})";

const Changes reversed{"/pipeline/reversed_z=true"}, infinite{"/camera/far=infinite"};
/// Nothing that the camera sees lies before this plane.
const Changes oblique{R"(/camera/clip_plane={"point": [0, 2, 4], "normal": [0.3, 0.25, 1]})"};
const Changes deferred_path{"/pipeline/path=deferred"};

std::string text_of(const Mat4f& m) { return fmt::format("[{}]", fmt::join(&m.column[0].x, &m.column[0].x + 16, ",")); }
std::string projection_key(const Mat4f& m) { return "/camera/projection=" + text_of(m); }
Mat4f usual_lens() { return perspective(60, 2, 0.5f, 60); }

/// The share of the pixels that differ by more than rounding.
double unlike(const Pixels& image, const std::function<Vec4f(int, int)>& other, double limit = 0.02) {
    return image.count([&](int x, int y) { return !(distance(image(x, y), other(x, y)) <= limit); }) /
           static_cast<double>(image.values.size());
}

std::string glsl_sphere(const char* conventions) {
    return fmt::format(R"(/objects/0/children/2/material={{"shader": {{"conventions": "{}",
        "vertex": {{"source": ["#version 330", "in vec4 position; out vec3 at; uniform mat4 object_to_clip;",
                               "void main() {{ at = position.xyz; gl_Position = object_to_clip * position; }}"]}},
        "fragment": {{"source": ["#version 330", "in vec3 at; out vec4 color;",
                                 "void main() {{ color = vec4(at + 0.5, gl_FrontFacing); }}"]}}}}}})",
                       conventions);
}

const std::pair<const char*, Changes> subjects[] = {
    {"shadows, fog and the sky", {"/lights/1/shadows=hard"}},
    {"the deferred path", deferred_path},
    {"TAA and motion blur", {R"(/features=[{"type": "taa", "frames": 2}, {"type": "motion_blur", "shutter": 2}])"}},
    {"the depth texture",
     {R"(/command_buffers=[{"event": "after_everything", "commands": [{"op": "blit", "source": "camera_depth_texture",
         "dest": "camera_target", "material": {"shader": "show_depth", "properties": {"range": 12}}}]}])"}},
    {"the green cube and fur",
     {R"(/features=["green_cube", "fur"])",
      R"(/objects/0/children/2/material={"shader": "fur", "properties": {"length": 0.6, "density": 0.3}})"}},
    {"frosted glass",
     {R"(/objects/0/children/5={"mesh": "quad", "position": [0, 1.5, 2.5], "scale": 2.5, "material": {"shader": "glass",
         "properties": {"bump_amount": 30, "bump_map": {"generate": {"type": "noise_bumps", "size": 16}}}}})"}},
    {"raindrops", {R"(/features=[{"type": "raindrops", "size": 0.4, "rate": 6}])"}},
    {"fog of war", {R"(/features=[{"type": "fog_of_war", "mode": "world", "viewers": [{"sight_radius": 3},
                                  {"position": [0, 0, -12], "sight_radius": 5}]}])"}},
    {"a depth bias, a clear and a test", {R"(/command_buffers=[{"event": "after_skybox", "commands": [
         {"op": "draw_object", "object": "cube", "material": {"shader": "unlit", "properties": {"color": [1, 0, 0]},
          "state": {"depth_test": "less", "depth_bias": {"constant": -64, "slope": -1}}}},
         {"op": "set_scissor", "rect": [0, 0, 27, 40]}, {"op": "clear", "depth": 0},
         {"op": "draw_object", "object": "cube", "material": {"shader": "unlit", "state": {"depth_test": "greater"}}}]}])"}},
    {"OpenGL's conventions", {glsl_sphere("opengl")}},
    {"Vulkan's", {glsl_sphere("vulkan")}},
    {"Direct3D's", {glsl_sphere("direct3d")}}};

TEST_CASE("every stage and effect draws the same picture under each convention of depth") {
    const std::pair<const char*, Changes> conventions[] = {{"reversed", reversed},
                                                           {"infinite", infinite},
                                                           {"oblique", oblique},
                                                           {"all three", reversed + infinite + oblique},
                                                           {"24 bits", {"/pipeline/depth_format=d24_s8"}}};
    for (const auto& subject : subjects) {
        const Pixels usual = render(yard, subject.second);
        for (const auto& convention : conventions) {
            INFO(std::string(subject.first), " under ", std::string(convention.first));
            CHECK(unlike(render(yard, subject.second + convention.second), usual) < 0.004);
        }
    }
}

TEST_CASE("a camera's own projection shifts, flips and turns the picture, and changes nothing else") {
    struct Case {
        Mat4f on_screen;
        const char* size;
        Vec2i (*source_of)(int x, int y);
    };
    const Case cases[] = {
        {Transform{.position = {-1, 0, 0}, .scale = {2, 1, 1}}.matrix(), "/size=[40, 40]",
         [](int x, int y) {
             return Vec2i{x + 40, y};
         }},
        {Transform{.scale = {1, -1, 1}}.matrix(), "/size=[80, 40]",
         [](int x, int y) {
             return Vec2i{x, 39 - y};
         }},
        {{{{0, 1, 0, 0}, {-1, 0, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}}, "/size=[40, 80]", [](int x, int y) {
             return Vec2i{79 - y, x};
         }}};
    for (const Mat4f& lens : {usual_lens(), orthographic(3, 2, 0.5f, 60)}) {
        for (const Changes& path : {Changes{}, deferred_path + reversed + oblique}) {
            const Pixels usual = render(yard, path + Changes{projection_key(lens)});
            for (const Case& each : cases) {
                const Pixels image = render(yard, path + Changes{projection_key(each.on_screen * lens), each.size});
                const auto moved = [&](int x, int y) { return usual(each.source_of(x, y).x, each.source_of(x, y).y); };
                CHECK(unlike(image, moved, 0.1) < 0.015);  // Shadow texels fall elsewhere.
            }
        }
    }
}

TEST_CASE("a matrix from any API, and a view matrix, stand for the keys that they were made from") {
    const Pixels usual = render(yard);
    CHECK(unlike(render(yard, {projection_key(usual_lens())}), usual) == 0);

    const float f = std::sqrt(3.0f);
    const std::pair<const char*, Mat4f> matrices[] = {
        {R"("conventions": "opengl")",
         {{{f / 2, 0, 0, 0}, {0, f, 0, 0}, {0, 0, -60.5f / 59.5f, -1}, {0, 0, -60 / 59.5f, 0}}}},
        {R"("conventions": "vulkan", "reversed_z": true)",
         {{{f / 2, 0, 0, 0}, {0, -f, 0, 0}, {0, 0, 0.5f / 59.5f, -1}, {0, 0, 30 / 59.5f, 0}}}}};
    const Pixels depth = render(yard, {}, {.target = target::camera_depth});
    for (const auto& [keys, matrix] : matrices) {
        const std::string key = fmt::format(R"(/camera/projection={{{}, "matrix": {}}})", keys, text_of(matrix));
        CHECK(unlike(render(yard, {key}, {.target = target::camera_depth}), depth, 1e-5) == 0);
    }
    const std::string view = text_of(inverse(look_at({0, 2, 5}, {0, 1, 0})));
    CHECK(unlike(render(yard, {R"(/camera={"near": 0.5, "far": 60, "view": )" + view + "}"}), usual) == 0);
}

TEST_CASE("a mirror shows the mirrored world, and nothing of what lies behind it") {
    const Changes common{R"(/sky={"type": "gradient", "ground": [0, 0, 1], "zenith": [0, 0, 1]})",
                         "/camera/position=[0, 3, 6]",
                         "/camera/look_at=[0, -1, 0]",
                         "/lights/0/parent=world",
                         "/lights/1/parent=world",
                         "/objects/0/children/0={}",
                         "/objects/0/children/4={}"};
    const Changes mirror{"/camera/mirror={}",
                         R"(/objects/1={"mesh": "cube", "position": [0, -1, 2], "scale": 1.9, "cast_shadows": false})"};
    for (const Changes& path : {Changes{}, deferred_path, deferred_path + reversed, Changes{glsl_sphere("opengl")},
                                Changes{"/camera/orthographic_size=4"}}) {
        const Pixels expected = render(yard, common + path + Changes{"/objects/0/scale=[1, -1, 1]"});
        CHECK(unlike(render(yard, common + path + mirror), expected, 0.1) < 0.01);
        CHECK(unlike(render(yard, common + path), expected, 0.1) > 0.05);
    }
}

TEST_CASE("particles face a mirror's camera, and a mirror moves with its parent") {
    const char* const scene = R"({"size": [16, 16], "camera": {"position": [0, 0, 4],
        "mirror": {"parent": "wall", "normal": [0, 1, 0]}},
        "objects": [{"name": "wall", "rotation": [90, 0, 0], "position": [0, 0, -1]},
                    {"position": [0, 0, 6], "particles": {"size": [4, 4]}, "material": {"shader": "unlit"}}]})";
    // The image lies 5 + 7 away, so it is 16 x 4 / (24 tan 30) = 4.6 pixels wide.
    CHECK(render(scene).count(white) == 16);
}

struct SeenPoint : FullScreenShader {
    Texture depth;
    CameraInputs camera;

    static void declare(Properties<SeenPoint>& properties) {
        properties.add("camera_depth_texture", &SeenPoint::depth, "");
        properties.include(&SeenPoint::camera);
    }

    Vec4 fragment(const Fragment& at, const Varyings& /*in*/) const {
        return {camera.world_position(at.screen_uv, depth.sample(at).x), 1};
    }
};

TEST_CASE("a position rebuilt from depth lies on the floor and on its pixel's ray, under any projection") {
    const char* const floor = R"({"size": [24, 16], "camera": {"position": [1, 6, 3], "look_at": [0, 0, 1]},
                                  "objects": [{"mesh": "plane", "scale": 100}]})";
    const Mat4f view = inverse(look_at({1, 6, 3}, {0, 0, 1}));
    const auto commands = std::make_shared<CommandBuffer>();
    commands->add(op::GetTemporary{"points", {.format = Format::rgba32f}});
    commands->add(op::Blit{.dest = "points", .material = material_of<SeenPoint>("seen_point")});
    Random random(7);
    for (int turn = 0; turn < 24; ++turn) {
        const auto some = [&] { return random.between(-0.2f, 0.2f); };
        Mat4f lens =
            turn % 2 == 0 ? perspective(40, 1.5f, 0.5f, turn % 4 == 0 ? 50 : INFINITY) : orthographic(2, 1.5f, -1, 50);
        if (turn >= 4) {
            lens.column[2].x = some();
            lens.column[2].y = some();
        }
        if (turn >= 8) lens.column[1].x = some();
        if (turn >= 12) lens = with_near_plane(lens, {0, 0, -2}, {some(), some(), 1});

        Scene scene = scene_of(floor);
        scene.pipeline.reversed_z = turn % 3 == 0;
        scene.cameras[0].projection = lens;
        scene.cameras[0].add_command_buffer(Event::after_forward_opaque, commands);
        const Pixels points = render(scene, {.target = "points"});
        CAPTURE(turn);
        CHECK(points.worst([&](int x, int y) {
            const Vec4f clip = lens * view * points(x, y);
            const Vec2d uv = points.uv(x, y);
            return std::abs(points(x, y).y) + std::abs(clip.x / clip.w - (2 * uv.x - 1)) +
                   std::abs(clip.y / clip.w - (1 - 2 * uv.y));
        }) < 0.005);
    }
}

const char* const one_wall = R"({"size": [4, 4], "camera": {"near": 0.5, "far": 8},
    "objects": [{"mesh": "quad", "position": [0, 0, -2], "material": {"shader": "unlit"}}]})";

TEST_CASE("the depth buffer holds what each convention's formula gives") {
    const std::tuple<Changes, double, double> cases[] = {{{}, 8 / 7.5 * 0.75, 1},
                                                         {reversed, 1 - 8 / 7.5 * 0.75, 0},
                                                         {infinite, 0.75, 1},
                                                         {reversed + infinite, 0.25, 0}};
    for (const auto& [changes, on_wall, empty] : cases) {
        const Pixels depth =
            render(one_wall, changes + Changes{"/objects/0/scale=2"}, {.target = target::camera_depth});
        CHECK(depth.center().x == doctest::Approx(on_wall).epsilon(1e-6));
        CHECK(render(one_wall, changes + Changes{"/objects=[]"}, {.target = target::camera_depth}).center().x == empty);
    }
    for (const char* how : {"/pipeline/depth_texture=drawn", "/pipeline/depth_texture=copied"}) {
        const Scene scene = scene_of(one_wall, {"/objects/0/scale=2", "/pipeline/depth_format=d16", how});
        const auto texture = Renderer().render(scene, {.target = "camera_depth_texture"}).image;
        CHECK(texture->format() == Format::d16);
        CHECK(Pixels(*texture).center().x * 65535 == doctest::Approx(52428).epsilon(1e-6));
    }
}

TEST_CASE("reversed Z tells apart what is a million units away, and an infinite far plane culls nothing") {
    const Changes two_walls{R"(/objects=[
        {"mesh": "quad", "position": [0, 0, -1000000], "scale": 1e7, "material": {"shader": "unlit"}},
        {"mesh": "quad", "position": [0, 0, -1000010], "scale": 1e7,
         "material": {"shader": "unlit", "properties": {"color": [1, 0, 0]}}}])"};
    CHECK(render(one_wall, two_walls).count(black) == 16);
    CHECK(render(one_wall, two_walls + infinite).count(red) == 16);
    CHECK(render(one_wall, two_walls + infinite + reversed).count(white) == 16);
}

TEST_CASE("the depth-normals texture keeps its depths under an infinite far plane") {
    const Changes changes{"/objects/0/scale=2", "/pipeline/depth_normals_texture=true"};
    const Pixels texture = render(one_wall, changes + infinite, {.target = "camera_depth_normals_texture"});
    CHECK(texture.center().w * infinite_far == doctest::Approx(2));
}

TEST_CASE("a camera that gives no view is refused, with the cause") {
    const auto with = [](const Mat4f& projection) { return render(one_wall, {projection_key(projection)}); };
    CHECK_ERROR(with(transpose(usual_lens())), "/camera", "last row", "column by column");
    CHECK_ERROR(with(with_reversed_depth(usual_lens())), "must grow with the distance");
    CHECK_ERROR(with(with_reversed_depth(orthographic(1, 1, 0, 1))), "must grow with the distance");
    CHECK_ERROR(with(Transform{.scale = {0, 1, 1}}.matrix() * usual_lens()), "flattens");
    CHECK_ERROR(with(usual_lens() * Transform{.position = {1, 0, 0}}.matrix()), "from the origin");
    CHECK_ERROR(render(one_wall, {"/camera/view=" + text_of(Transform{.scale = Vec3f(2)}.matrix())}), "not scale");
    CHECK_ERROR(render(one_wall, {"/camera/far=endless"}), "/camera/far", "infinite");
    CHECK_ERROR(render(one_wall, {"/camera/fov=30", projection_key(usual_lens())}), "fov", "projection");
    CHECK_ERROR(render(one_wall, {R"(/camera/mirror={"normal": [0, 0, 0]})"}), "/camera/mirror/normal");
    CHECK_ERROR(render(one_wall, {"/pipeline/depth_format=rgba8"}), "/pipeline", "holds depth");
    CHECK_ERROR(render(one_wall, deferred_path + Changes{"/pipeline/depth_format=d16"}), "stencil");
    CHECK_ERROR(render(R"({"cameras": [{"same_view_as": "mian"}, {"name": "main"}]})"), "/cameras/0/same_view_as");
}

}  // namespace
}  // namespace tessera::test
