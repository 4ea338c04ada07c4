// The device leaves out hidden draws, and keeps a light's volume to the depths that it holds. Neither may show.
#include <utility>

#include "support/support.h"

namespace tessera::test {
namespace {

/// A wall with a slit in it, and balls all around: before it, sunk into it, behind it and over it.
Scene balls_around_wall(int seed, const std::vector<std::string>& changes) {
    Scene scene =
        scene_of(R"({"size": [93, 61], "camera": {"position": [0, 0, 8], "far": 60}, "ambient": [0.3, 0.3, 0.3],
        "objects": [{"mesh": {"generate": {"type": "sphere", "segments": 32}}, "position": [0, -3, 3]},
                    {"mesh": "cube", "position": [-4, -1, 0], "scale": [7.8, 8, 0.1]},
                    {"mesh": "cube", "position": [4, -1, 0], "scale": [7.8, 8, 0.1], "rotation": [0, 10, 0]}]})",
                 changes);
    Random random(seed);
    const auto somewhere = [&] { return Vec3f{random.between(-6, 6), random.between(-4, 4), random.between(-9, 1)}; };
    for (int i = 0; i < 60; ++i) {
        Object ball = scene.objects[0];
        ball.position = somewhere();
        ball.scale = random.color().xyz() * 1.5f - 0.3f;
        ball.properties["diffuse"] = random.color();
        scene.objects.push_back(ball);
    }
    for (int i = 0; i < 24; ++i) {
        scene.lights.push_back({.type = i % 3 == 0 ? LightType::spot : LightType::point,
                                .position = somewhere() + Vec3f{0, 0, i % 4 == 0 ? 7.0f : 0.0f},
                                .color = random.color().xyz(),
                                .range = random.between(0.5f, 3)});
    }
    return scene;
}

std::vector<std::byte> stencil_in(const Image& image) {
    std::vector<std::byte> values;
    for (int y = 0; has_stencil(image.format()) && y < image.height(); ++y)
        values.insert(values.end(), image.stencil_plane().at(0, y), image.stencil_plane().at(image.width(), y));
    return values;
}

/// Holds colour, depth and stencil to those of the plain path. Returns how many draws a stage left out.
uint64_t left_out_of(const Scene& scene, const std::string& sample) {
    uint64_t left_out = 0;
    for (const char* shown : {target::camera, target::camera_depth}) {
        const Rendering quick = Renderer().render(scene, {.target = shown});
        const Rendering plain = Renderer({.visibility_first = false}).render(scene, {.target = shown});
        CHECK(Pixels(*quick.image).differences(Pixels(*plain.image)) == 0);
        CHECK((stencil_in(*quick.image) == stencil_in(*plain.image)));
        for (const PassStatistics& pass : quick.statistics)
            left_out += pass.sample == sample ? pass.counts.left_out : 0;
    }
    return left_out;
}

void change_last_balls(Scene& scene, int queue, const std::function<void(RenderState&)>& state) {
    for (Object& ball : std::span(scene.objects).last(30)) {
        Material material = *ball.material;
        material.queue = queue;
        material.state = state;
        ball.material = std::make_shared<const Material>(material);
    }
}

TEST_CASE("objects behind others are left out, and no bit changes") {
    int seed = 0;
    for (const char* change : {"/pipeline/samples=1", "/pipeline/samples=4", "/pipeline/reversed_z=true",
                               "/pipeline/depth_format=d16", "/camera/orthographic_size=4", "/camera/near=7.5"}) {
        CAPTURE(change);
        CHECK(left_out_of(balls_around_wall(++seed, {change}), "forward_opaque") > 0);
    }
    Scene blended = balls_around_wall(++seed, {});
    change_last_balls(blended, queue::transparent, [](RenderState& state) { state.depth_write = false; });
    CHECK(left_out_of(blended, "forward_alpha") > 0);
}

TEST_CASE("a light's volume is left alone if its shader places the vertices in some other way") {
    Scene scene = balls_around_wall(10, {"/pipeline/path=deferred"});
    Shader one_pass = *registry().shader("unlit");
    one_pass.passes.resize(1);
    scene.pipeline.light_shader = make_material(std::make_shared<const Shader>(one_pass));
    CHECK(left_out_of(scene, "lighting") == 0);
}

TEST_CASE("lights behind a wall are left out, the others are narrowed, and no bit changes") {
    int seed = 10;
    for (const char* change : {"/pipeline/hdr=true", "/pipeline/hdr=false", "/pipeline/reversed_z=true",
                               "/pipeline/depth_format=d24_s8", "/camera/orthographic_size=4"}) {
        CAPTURE(change);
        const Scene scene = balls_around_wall(++seed, {"/pipeline/path=deferred", change});
        CHECK(left_out_of(scene, "lighting") > 0);
        CHECK(left_out_of(scene, "gbuffer") > 0);
    }
}

TEST_CASE("a hidden object that can still change a pixel is drawn") {
    const std::function<void(RenderState&)> changes[] = {
        [](RenderState& state) { state.depth_test = Compare::always; },
        [](RenderState& state) { state.depth_test = Compare::greater; },
        [](RenderState& state) { state.depth_bias.constant = -1e6f; },
        [](RenderState& state) { state.stencil_front.depth_fail = StencilOp::increment_wrap; },
        [](RenderState& state) { state.fill = PolygonMode::points, state.point_size = 40; }};
    for (const auto& change : changes) {
        Scene scene = balls_around_wall(20, {});
        change_last_balls(scene, queue::geometry, change);
        left_out_of(scene, "");
    }
}

TEST_CASE("an object stays in sight through a window that a draw has opened in the depth") {
    Scene scene = balls_around_wall(21, {});
    change_last_balls(scene, queue::geometry + 2, {});
    Material opening = *scene.objects[1].material;
    opening.queue = queue::geometry + 1;
    opening.state = [](RenderState& state) { state.depth_test = Compare::always; };
    scene.objects.push_back({.mesh = scene.objects[1].mesh,
                             .material = std::make_shared<const Material>(opening),
                             .position = Vec3f{0, 0, -40},
                             .scale = Vec3f{40, 30, 1}});
    CHECK(left_out_of(scene, "forward_opaque") == 0);
}

TEST_CASE("far from the origin, what rounding may bring to the front is drawn") {
    for (const float away : {1.0f, 3e3f, 3e4f}) {
        // Fine sheets lie close behind each other, and face the camera.
        Scene scene = scene_of(R"({"size": [48, 32], "camera": {"position": [0, 0, 8]}, "ambient": [1, 1, 1],
            "objects": [{"mesh": {"generate": {"type": "plane", "segments": 48}}, "rotation": [90, 0, 0]}]})");
        const Object sheet = std::exchange(scene.objects, {{.position = Vec3f(away)}}).front();
        scene.cameras[0].parent = 0;
        Random random(30);
        for (int i = 0; i < 24; ++i) {
            Object& next = scene.objects.emplace_back(sheet);
            next.parent = 0;
            next.position = Vec3f{0, 0, -0.002f * static_cast<float>(i)};
            next.scale = Vec3f(i == 0 ? 20 : random.between(2, 5));
            next.properties["diffuse"] = random.color();
        }
        CHECK((left_out_of(scene, "forward_opaque") > 0) == (away == 1));
    }
}

}  // namespace
}  // namespace tessera::test
