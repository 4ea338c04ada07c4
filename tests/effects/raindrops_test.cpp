#include <cmath>

#include "effects/effect_support.h"

namespace tessera::test {
namespace {

std::shared_ptr<Material> distorting(const Value& bumps, float strength, const std::string& grab = "") {
    auto material = make_material(registry().shader("distortion"), {{"bump_map", bumps}, {"strength", strength}});
    material->grab = grab;
    return material;
}

TEST_CASE("a constant normal shifts the image by the formula's amount") {
    for (const float distance : {2.0f, 8.0f}) {
        Scene scene = ruler({96, 64});
        scene.objects = {pane(distorting(constant_normal({0.5f, 0.25f}), 32), distance)};
        const Pixels image = camera_color(scene);
        CHECK(test::distance(image.center(), {0.5f - Vec2f{0.5f, -0.25f} * 32.0f / distance, 0, 1}) < 0.01);
        CHECK(image(2, 2) == Vec4f{-45.5f, -29.5f, 0, 1});
    }
}

TEST_CASE("N objects make N unnamed grabs or one named, and see each other only with the first") {
    for (const int samples : {1, 4}) {
        for (const std::string name : {"", "shared"}) {
            Scene scene = ruler({64, 64});
            scene.pipeline.samples = samples;
            const auto grabs = [&] {
                return count_commands<command::Copy>(scene) + count_commands<command::Resolve>(scene);
            };
            const int without = grabs();
            // Each shifts by two pixels.
            for (const float distance : {2.0f, 8.0f, 4.0f})
                scene.objects.push_back(pane(distorting(constant_normal({0.5f, 0}), 4 * distance, name), distance));
            CHECK(grabs() - without == (name.empty() ? 3 : 1));
            CHECK(camera_color(scene).center().x == doctest::Approx(name.empty() ? 0.5 - 6 : 0.5 - 2).epsilon(0.001));
        }
    }
}

TEST_CASE("a round drop is a round lens, not a saddle") {
    // In this frame the drop has landed and not yet begun to run. The pane shows the square around it.
    const auto flipbook = std::make_shared<Image>(
        registry().texture("drop_flipbook")({{"columns", 2}, {"rows", 1}, {"frame_width", 128}}));
    Scene scene = ruler({128, 128});
    scene.objects = {pane(
        distorting(TextureBinding{.image = flipbook, .tiling = {0.5f, 1.0f / 3}, .offset = {0, 0.05f / 3}}, 20), 2)};
    const Pixels image = camera_color(scene);
    // Within the drop, which is 24 pixels in radius, every pixel looks towards the centre by the same factor.
    const double factor = 1 - 10 * 0.98 / (0.38 * 64);
    CHECK(image.worst([&](int x, int y) {
        const Vec2d place = (image.uv(x, y) - 0.5) * 128.0;
        return length(place) > 20 ? 0 : length(Vec2d(image(x, y).xy()) - place * factor);
    }) < 0.05);
}

TEST_CASE("the grab comes after the sky") {
    Scene scene = scene_of(R"({"size": [16, 16], "camera": {}, "sky": "gradient"})");
    const Pixels plain = render(scene);
    scene.objects = {pane(make_material(registry().shader("distortion")), 2)};
    CHECK(render(scene).differences(plain) == 0);
    CHECK(plain.center().z > 0.5f);
}

TEST_CASE("a quad's dry part does not erase the drop under it") {
    Scene scene = ruler({64, 64});
    scene.objects = {pane(distorting(constant_normal({0.5f, 0}), 16, "rain"), 4),
                     pane(distorting(constant_normal({0, 0}, 0), 16, "rain"), 2)};
    CHECK(camera_color(scene).center().x == doctest::Approx(0.5 - 2).epsilon(0.001));
}

TEST_CASE("a drop lands, runs down and fades") {
    const Pixels frames(registry().texture("drop_flipbook")({{"columns", 16}, {"rows", 2}, {"frame_width", 16}}));
    const auto water = [&](int frame) {
        Vec2f amount_and_moment;
        for (int i = 0; i < 16 * 48; ++i)
            amount_and_moment += Vec2f(Vec2i{1, i / 16}) * frames(frame % 16 * 16 + i % 16, frame / 16 * 48 + i / 16).w;
        return Vec2f{amount_and_moment.x, amount_and_moment.y / amount_and_moment.x};
    };
    CHECK(water(0).x < water(4).x * 0.7f);
    CHECK(water(22).y > water(4).y + 10);
    CHECK(water(31).x < water(22).x * 0.1f);
}

TEST_CASE("rain is one draw and one grab, the same from any history, for both kinds of camera") {
    for (const bool orthographic : {false, true}) {
        Scene dry = ruler({96, 64});
        if (orthographic) dry.cameras[0].orthographic_size = 3;
        Scene wet = dry;
        wet.cameras[0].add_feature(registry().feature("raindrops")({{"size", 0.2}, {"sheen", 0}}));
        CHECK(count_commands<command::Draw>(wet) == count_commands<command::Draw>(dry) + 1);
        CHECK(count_commands<command::Copy>(wet) == 1);

        const Pixels alone = render(wet, {.time = 1, .target = target::camera}), plain = camera_color(dry);
        const double largest_shift =
            alone.worst([&](int x, int y) { return length(alone(x, y).xy() - plain(x, y).xy()); });
        CHECK((largest_shift > 0.06 * 64 && largest_shift <= 0.12 * 64));
        Renderer renderer;
        CHECK(Pixels(*renderer.render(wet, {.time = 2, .target = target::camera}).image).differences(alone) > 100);
        CHECK(Pixels(*renderer.render(wet, {.time = 1, .target = target::camera}).image).differences(alone) == 0);
    }
}

TEST_CASE("late rain is the same rain, drawn on what the image effects have made") {
    const auto raining = [](bool late, bool fogged) {
        Scene scene = ruler({96, 64});
        if (fogged) scene.cameras[0].add_feature(registry().feature("fog_of_war")({}));
        scene.cameras[0].add_feature(registry().feature("raindrops")({{"size", 0.2}, {"late", late}}));
        return camera_color(scene);
    };
    CHECK(raining(true, false).differences(raining(false, false)) == 0);
    const Vec4f fog{0, 0, 0, 1};
    CHECK(raining(false, true).count(fog) == 96 * 64);
    CHECK(raining(true, true).count(fog) < 96 * 64 - 50);  // Their glints.
}

TEST_CASE("wobble bends a drop's rim, and keeps about as much water") {
    const auto drops = [](double wobble) { return Pixels(registry().texture("drop_flipbook")({{"wobble", wobble}})); };
    const Pixels round = drops(0), bent = drops(1);
    const auto wet_in = [](const Pixels& image) {
        return image.count([&](int x, int y) { return image(x, y).w > 0.5f; });
    };
    CHECK(wet_in(bent) == doctest::Approx(wet_in(round)).epsilon(0.03));
    CHECK(bent.count([&](int x, int y) { return (bent(x, y).w > 0.5f) != (round(x, y).w > 0.5f); }) >
          wet_in(round) / 10);
}

}  // namespace
}  // namespace tessera::test
