#include <cmath>

#include <tessera/pipeline/gbuffer.h>

#include "support/support.h"

namespace tessera::test {
namespace {

const char* const room = R"({
    "size": [96, 64], "pipeline": {"path": "deferred", "hdr": true},
    "camera": {"position": [0, 3, 6], "look_at": [0, 0.5, 0], "far": 40, "background": [0.2, 0.3, 0.4, 0.5]},
    "ambient": [0.1, 0.2, 0.3],
    "lights": [{"type": "directional", "direction": [-1, -2, -1], "intensity": 0.3},
               {"type": "point", "position": [1, 1, 1.5], "range": 3, "color": [1, 0.5, 0.2]},
               {"type": "spot", "position": [-2, 3, 1], "direction": [0.3, -1, -0.3], "angle": 50, "color": [0.2, 0.6, 1]}],
    "objects": [
        {"mesh": "plane", "scale": 8, "material": {"shader": "blinn_phong", "properties": {
            "diffuse": [0.8, 0.4, 0.2], "specular": [0.1, 0.3, 0.5], "gloss": 35, "emission": [0.05, 0, 0.1]}}},
        {"mesh": "sphere", "position": [0, 1.5, 0], "scale": 1.5, "material": {"shader": "pbr", "properties": {
            "base_color": [0.6, 0.8, 0.4], "metallic": 0.5, "roughness": 0.6, "occlusion_map": "gray"}}},
        {"mesh": "cube", "position": [-2, 0.5, 0], "material": {"shader": "unlit", "properties": {"color": [0.9, 0.1, 0.5]}}},
        {"mesh": "cube", "position": [2, 0.5, 0], "material": {"shader": "blinn_phong", "queue": "transparent",
            "state": {"blend": "alpha"}, "properties": {"diffuse": [1, 1, 1, 0.5]}}}]})";

constexpr Vec2i on_floor{48, 48}, on_sphere{48, 24}, on_background{2, 2};

Vec4f encoded(Vec3d linear, double alpha) { return {each_component(srgb_encode, linear), static_cast<float>(alpha)}; }

uint64_t shaded_in_lighting(const Scene& scene) {
    uint64_t shaded = 0;
    for (const PassStatistics& pass : Renderer().render(scene).statistics)
        shaded += pass.sample == "lighting" ? pass.counts.shaded : 0;
    return shaded;
}

TEST_CASE("each channel of the G-buffer holds the specified value") {
    for (const bool hdr : {true, false}) {
        const auto target = [&](const char* name, Vec2i at) {
            return render(room, {hdr ? "/pipeline/hdr=true" : "/pipeline/hdr=false"}, {.target = name})(at.x, at.y);
        };
        constexpr double half_step = 0.51 / 255;
        CHECK(distance(target("gbuffer0", on_floor), encoded({0.8, 0.4, 0.2}, 1)) < half_step);
        CHECK(distance(target("gbuffer1", on_floor), encoded({0.1, 0.3, 0.5}, 35.0 / 50)) < half_step);
        CHECK(distance(target("gbuffer2", on_floor), {0.5f, 1, 0.5f, 0}) < 0.51 / 1023);
        // Emission and ambient light: neither the albedo itself, nor any of the lights.
        const Vec3d glow = Vec3d{0.05, 0, 0.1} + Vec3d{0.1, 0.2, 0.3} * Vec3d{0.8, 0.4, 0.2};
        const Vec3d stored = hdr ? glow : each_component([](double c) { return std::exp2(-c); }, glow);
        CHECK(distance(target("gbuffer3", on_floor), {stored, 1}) < 0.51 / 1023);

        CHECK(distance(target("gbuffer0", on_sphere), encoded({0.3, 0.4, 0.2}, 0.5)) < half_step);
        CHECK(distance(target("gbuffer1", on_sphere), encoded({0.32, 0.42, 0.22}, 0.6)) < half_step);
        CHECK(target("gbuffer2", on_sphere).w == doctest::Approx(1.0 / 3));
        CHECK(target("gbuffer0", on_background) == Vec4f());
    }
}

TEST_CASE("stencil bit 128 marks the G-buffer's pixels, and the lights leave no other bit") {
    const Pixels marked = render(room,
                                 {R"(/command_buffers=[{"event": "after_final_pass", "commands": [
        {"op": "draw_mesh", "mesh": {"positions": [[-1, -1, 0], [3, -1, 0], [-1, 3, 0]], "colors": [[9, 9, 9], [9, 9, 9], [9, 9, 9]]},
         "material": {"shader": "passthrough", "state": {"depth_test": "always", "stencil": {"ref": 128, "compare": "equal"}}}}]}])",
                                  "/objects/2/layer=1", "/objects/3/layer=1", "/camera/layers=[0]"},
                                 {.target = target::camera});
    const Pixels normals = render(room, {}, {.target = "gbuffer2"});
    CHECK(marked.count([&](int x, int y) { return (marked(x, y).x > 8) != (normals(x, y) != Vec4f()); }) == 0);
    CHECK(marked(on_floor.x, on_floor.y).x > 8);
}

TEST_CASE("deferred agrees with forward, with both models, forward objects, fog and any background") {
    const std::vector<std::string> variants[] = {
        {},
        {R"(/fog={"start": 3, "end": 12, "color": [0.5, 0.6, 0.7]})"},
        {R"(/fog={"mode": "exponential", "density": 0.1})", "/camera/orthographic_size=3"},
        {"/sky=gradient", "/lights/0/shadows=soft", "/lights/0/shadow_strength=0.3"},
        {"/pipeline/color_space=gamma"}};
    for (std::vector<std::string> changes : variants) {
        for (const char* hdr : {"/pipeline/hdr=true", "/pipeline/hdr=false"}) {
            changes.emplace_back(hdr);
            CAPTURE(changes[0]);
            const Pixels deferred = render(room, changes);
            changes.emplace_back("/pipeline/path=forward");
            const Pixels forward = render(room, changes);
            changes.pop_back();
            CHECK(deferred.worst([&](int x, int y) { return distance(deferred(x, y), forward(x, y)); }) < 3.1 / 255);
            CHECK(deferred(on_background.x, on_background.y) == forward(on_background.x, on_background.y));
        }
    }
}

TEST_CASE("light volumes give the pixels of full-screen quads, wherever the camera and its planes are") {
    Random random(4);
    for (int trial = 0; trial < 24; ++trial) {
        Scene scene = scene_of(room);
        scene.pipeline.hdr = trial % 2 == 0;
        scene.cameras[0].near = random.between(0.1f, 4);
        scene.cameras[0].far = random.between(8, 20);
        if (trial % 3 == 0) scene.cameras[0].orthographic_size = 3;
        for (int i = 0; i < 8; ++i) {
            const auto anywhere = [&] { return random.color().rgb() * 2.0f - 1.0f; };
            Light& light = scene.lights.emplace_back();
            light.type = i % 2 == 0 ? LightType::point : LightType::spot;
            light.position = anywhere() * Vec3f{4, 2, 6} + Vec3f{0, 2, 1};
            light.direction = anywhere();
            light.range = random.between(0.5f, 9);
            light.angle = random.between(5, 175);
            if (i % 4 == 1) light.cookie.image = default_texture(PropertyType::texture, DefaultTexture::white);
        }
        const Pixels with_volumes = render(scene, {.target = target::camera});
        scene.pipeline.light_volumes = false;
        CHECK(with_volumes.differences(render(scene, {.target = target::camera})) == 0);
    }
}

TEST_CASE("a light shades only the pixels inside its volume") {
    const auto scene_with = [](const std::string& light) {
        return scene_of(room, {"/lights=[" + light + "]", "/ambient=[0,0,0]", "/size=[192,128]",
                               "/objects/0/material/properties={}", "/objects/2/layer=1", "/objects/3/layer=1",
                               "/camera/layers=[0]", "/camera/background=[0,0,0]"});
    };
    // The sphere stands in front of part of this one.
    const Scene scene = scene_with(R"({"type": "point", "position": [0, 0.2, -2], "range": 1.3, "intensity": 50})");
    const Pixels image = render(scene, {.target = target::camera});
    const int lit = image.count([&](int x, int y) { return image(x, y).x > 0; });
    CHECK(lit > 100);
    CHECK(shaded_in_lighting(scene) >= lit);
    CHECK(shaded_in_lighting(scene) < lit * 1.2);
    CHECK(shaded_in_lighting(scene_with(R"({"type": "point", "position": [0, 2, 4], "range": 0.5})")) == 0);
    CHECK(shaded_in_lighting(scene_with(R"({"type": "point", "position": [0, -2, -2], "range": 1})")) == 0);
}

struct ShowsItsPosition {
    static Vec3 reflected(const GBufferPoint& at, const Vec3f& /*color*/, const Incidence& /*light*/,
                          const Viewing& /*view*/) {
        return abs(at.position);
    }
};

TEST_CASE("a scene can have its own light shader") {
    Scene scene =
        scene_of(room, {R"(/lights=[{"type": "directional"}])", "/ambient=[0,0,0]", "/objects/0/material/properties={}",
                        R"(/camera={"position": [0, 9, 0], "look_at": [0, 0, 0], "orthographic_size": 4})"});
    scene.pipeline.light_shader = make_material(light_shader<ShowsItsPosition>("position", ""));
    CHECK(distance(render(scene, {.target = target::camera})(40, 7), {0.9375f, 0, 3.0625f, 1}) < 2e-3);

    const Pixels toon = render(room,
                               {R"(/lights=[{"type": "directional", "direction": [3, -4, 0]}])", "/ambient=[0,0,0]",
                                "/objects/0/material/properties={}", "/pipeline/light_shader=toon_light"},
                               {.target = target::camera});
    CHECK(toon(on_floor.x, on_floor.y).x == doctest::Approx(2.0 / 3).epsilon(1e-3));
    CHECK_ERROR(scene_of(room, {"/pipeline/light_shader=unlit"}), "/pipeline/light_shader", "no light shader");
}

TEST_CASE("the deferred path fires its own events in order, and refuses what it lacks") {
    Scene scene = scene_of(room);
    std::vector<std::string> expected, fired;
    for (size_t index = event_names().size(); index-- > static_cast<size_t>(Event::before_shadows);) {
        const auto buffer = std::make_shared<CommandBuffer>(CommandBuffer{"at " + event_names()[index]});
        scene.cameras[0].add_command_buffer(static_cast<Event>(index), buffer);
        expected.insert(expected.begin(), buffer->name);
    }
    const Frame frame = Renderer().record(scene);
    for (const Command& command : frame.commands.commands()) {
        const auto* sample = std::get_if<command::BeginSample>(&command);
        if (sample != nullptr && frame.commands[sample->name].starts_with("at "))
            fired.push_back(frame.commands[sample->name]);
    }
    CHECK(fired == expected);
    CHECK_ERROR(
        render(room, {R"(/command_buffers=[{"name": "Early", "event": "after_depth_texture", "commands": []}])"}),
        "Early", "deferred path");
    CHECK_ERROR(scene_of(room, {"/pipeline/samples=4"}), "/pipeline", "fxaa", "taa");
}

TEST_CASE("a command buffer can change the G-buffer before it is lit") {
    const Pixels cleared = render(room, {"/ambient=[0,0,0]", "/objects/0/material/properties={}",
                                         R"(/command_buffers=[{"event": "after_gbuffer", "commands": [
        {"op": "set_render_target", "colors": ["gbuffer0"]}, {"op": "clear", "color": [0, 1, 0, 1]}]}])"});
    const Vec4f floor = cleared(on_floor.x, on_floor.y);
    CHECK((floor.x == 0 && floor.y > 0.3f && floor.z == 0));
}

}  // namespace
}  // namespace tessera::test
