#include <cmath>

#include "effects/effect_support.h"

namespace tessera::test {
namespace {

Scene frosted(Scene scene, PropertyValues glass = {}, float distance = 5) {
    glass.try_emplace("tint_amount", 0);
    scene.objects.push_back(pane(make_material(registry().shader("glass"), glass), distance, 4));
    scene.cameras[0].add_feature(registry().feature("frosted_glass")());
    return scene;
}

/// The standard deviation of a blurred edge's slope, along one axis.
double sigma_of(const Pixels& image, int axis) {
    double total = 0, first_moment = 0, second_moment = 0;
    for (int i = 1; i < (axis == 0 ? image.width : image.height); ++i) {
        const double slope = axis == 0 ? image(i, 9).x - image(i - 1, 9).x : image(9, i).x - image(9, i - 1).x;
        total += slope;
        first_moment += slope * i;
        second_moment += slope * i * i;
    }
    return std::sqrt(second_moment / total - std::pow(first_moment / total, 2));
}

TEST_CASE("an edge is blurred to the specified sigma, at whatever size the frame runs") {
    // One feature serves every size, so steps that were frozen at the first would show.
    const auto feature = registry().feature("frosted_glass")();
    for (const Vec2i size : {Vec2i{128, 96}, Vec2i{400, 224}}) {
        for (int axis = 0; axis < 2; ++axis) {
            Scene scene = frosted(backdrop(size, [=](Vec2f uv) { return Vec4f{Vec3f(uv[axis] > 0.5f ? 1 : 0), 1}; }));
            scene.cameras[0].extensions.back().feature = feature;
            const double sigma = sigma_of(camera_color(scene), axis);
            CHECK_MESSAGE((sigma > 6.3 && sigma < 6.5), sigma);
        }
    }
}

TEST_CASE("the feature and the spelt-out commands give equal pixels at any size") {
    for (const Vec2i size : {Vec2i{160, 90}, Vec2i{97, 131}, Vec2i{3, 1}}) {
        CHECK(render(example("frosted_glass", size)).differences(render(example("frosted_glass_commands", size))) == 0);
    }
    CHECK(render(example("frosted_glass", {160, 90}))
              .differences(render(example("frosted_glass", {160, 90}, {"/features/0/blur=0"}))) > 1000);
}

TEST_CASE("ten panes cost one blur") {
    const Scene one = frosted(ruler({32, 32}));
    Scene ten = one;
    ten.objects.resize(10, one.objects[0]);
    CHECK(count_commands<command::Draw>(ten) == count_commands<command::Draw>(one) + 9);
    CHECK(count_commands<command::Copy>(ten) == 1);
}

TEST_CASE("a bump shifts the view by the formula, with a depth that is near 1 and not reversed") {
    for (const float distance : {5.0f, 1.25f}) {
        const Vec4f seen =
            camera_color(frosted(ruler({128, 96}), {{"bump_map", constant_normal({0.5f, 0.25f})}}, distance)).center();
        const float depth = 100.0f / 99 * (1 - 1 / distance);
        // A texel of the blurred grab is two pixels.
        CHECK(test::distance(seen, {Vec2f{0.5f, -0.25f} * (10 * 2 * depth) + 0.5f, 0, 1}) < 0.03);
    }
}

TEST_CASE("the blur keeps HDR, and the tint and the fog come after it") {
    Scene scene = frosted(backdrop({32, 32}, [](Vec2f) { return Vec4f{8, 0, 0, 1}; }), {{"tint_amount", 0.25}});
    CHECK(distance(camera_color(scene).center(), {6.25f, 0.25f, 0.25f, 1}) < 0.01);
    scene.fog = {.mode = FogMode::linear, .color = {0, 0, 1}, .start = 0, .end = 10};
    CHECK(distance(camera_color(scene).center(), {3.125f, 0.125f, 0.625f, 1}) < 0.01);
}

}  // namespace
}  // namespace tessera::test
