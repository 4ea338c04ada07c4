// Shadows on a floor, against rays cast at the casters.
#include <cmath>

#include "support/support.h"

namespace tessera::test {
namespace {

constexpr int resolution = 256;
constexpr double half_view = 8;

/// Seen from straight above. The roof is a square of -1..1 at a height of 1, which lies before the camera's near plane.
const char* const roofed_floor = R"({
    "size": [256, 256], "pipeline": {"hdr": true, "shadow_resolution": 256, "shadow_cascades": 1},
    "camera": {"position": [0, 0.9, 0], "look_at": [0, 0, 0], "orthographic_size": 8, "near": 0.1, "far": 2},
    "objects": [{"mesh": "plane", "scale": 100}, {"mesh": "plane", "scale": 2, "position": [0, 1, 0]}]})";

/// The share of its light that each pixel keeps.
Pixels visibility(Scene scene, Shadows kind) {
    const Pixels plain = render(scene, {.target = target::camera});
    scene.lights[0].shadows = kind;
    Pixels shadowed = render(scene, {.target = target::camera});
    for (size_t i = 0; i < plain.values.size(); ++i) {
        shadowed.values[i] = Vec4f(plain.values[i].x > 1e-3f ? shadowed.values[i].x / plain.values[i].x : -1);
    }
    return shadowed;
}

struct ShadowCase {
    std::string light;
    /// Where the ray from a point of the floor to the light crosses the roof's plane, and a shadow texel's size there.
    Vec2d (*crossing)(Vec2d floor);
    double texel;
};

const ShadowCase cases[] = {{R"({"type": "directional", "direction": [1.5, -1, 0.5]})",
                             [](Vec2d p) {
                                 return p - Vec2d{1.5, 0.5};
                             },
                             2 * half_view* std::sqrt(2.0) / (resolution - 8) * std::sqrt(3.5)},
                            {R"({"type": "spot", "position": [0.5, 3, 0.3], "angle": 100, "range": 30})",
                             [](Vec2d p) {
                                 return p * (2.0 / 3) + Vec2d{0.5, 0.3} / 3;
                             },
                             2 * 2 * 1.192 / (resolution - 8)},
                            // This shadow lies across four of the cube's faces, and its light is not at the origin.
                            {R"({"type": "point", "position": [0.7, 1.5, -0.4], "range": 30})",
                             [](Vec2d p) {
                                 return p / 3 + Vec2d{0.7, -0.4} * (2.0 / 3);
                             },
                             2 * 1.7 * 1.7 / 0.5 / (resolution - 8)}};

TEST_CASE("a shadow's edge lies within two texels of the geometric one, and all else is fully lit or fully dark") {
    for (const char* path : {"/pipeline/path=forward", "/pipeline/path=deferred"}) {
        for (const ShadowCase& test : cases) {
            for (const Shadows kind : {Shadows::hard, Shadows::soft}) {
                CAPTURE(test.light);
                const Pixels lit = visibility(scene_of(roofed_floor, {path, "/lights/0=" + test.light}), kind);
                const auto texels_outside = [&](int x, int y) {
                    const Vec2d at = test.crossing((lit.uv(x, y) * 2 - 1) * half_view);
                    return (std::max(std::abs(at.x), std::abs(at.y)) - 1) / test.texel;
                };
                // Pixels are on the wrong side of one half within two texels only, and the filter reaches no further
                // than three.
                CHECK(lit.worst([&](int x, int y) {
                    return lit(x, y).x >= 0 && (lit(x, y).x > 0.5f) != (texels_outside(x, y) > 0) ? texels_outside(x, y)
                                                                                                  : 0;
                }) < 2);
                CHECK(lit.worst([&](int x, int y) {
                    return lit(x, y).x > 0 && lit(x, y).x < 1 ? texels_outside(x, y) : 0;
                }) < (kind == Shadows::hard ? 2 : 3));
                CHECK(lit.count(Vec4f(0)) > 300);
                CHECK(lit.count(Vec4f(1)) > 3000);
            }
        }
    }
}

/// A long view along a floor, through all the cascades.
const char* const long_floor = R"({
    "size": [128, 256], "pipeline": {"hdr": true, "shadow_resolution": 512, "shadow_distance": 40},
    "camera": {"position": [0, 2, 0], "look_at": [0, 0, -3], "fov": 70},
    "lights": [{"type": "directional"}],
    "objects": [{"mesh": {"generate": {"type": "plane", "segments": 7}}, "scale": 400, "rotation": [0, 20, 0]}]})";

TEST_CASE("a lit plane has no acne, under any light, at any slant") {
    Random random(7);
    for (int trial = 0; trial < 18; ++trial) {
        Scene scene = scene_of(long_floor, {trial % 2 == 0 ? "/pipeline/path=forward" : "/pipeline/path=deferred"});
        scene.pipeline.shadow_cascades = 1 << random.below(3);
        Light& light = scene.lights[0];
        light.type = static_cast<LightType>(trial % 3);
        light.position = Vec3f{random.between(-2, 2), random.between(0.3f, 4), -3};
        light.direction = Vec3f{random.between(-1, 1), -random.between(0.05f, 1), -random.between(0, 1)};
        light.range = 100;
        light.angle = 100;
        const Pixels lit = visibility(scene, trial % 4 < 2 ? Shadows::hard : Shadows::soft);
        CAPTURE(trial);
        CHECK(lit.count(Vec4f(1)) > 1000);
        CHECK(lit.count(Vec4f(1)) + lit.count(Vec4f(-1)) == lit.width * lit.height);
    }
}

TEST_CASE(
    "a roof's shadow has no gap between cascades, has its strength, and fades over the last fifth of the distance") {
    for (const int cascades : {1, 2, 4}) {
        Scene scene = scene_of(long_floor, {R"(/objects/1={"mesh": "plane", "scale": 900, "position": [0, 100, 0]})",
                                            "/lights/0/direction=[1,-2,0.5]", "/lights/0/shadow_strength=0.75"});
        scene.pipeline.shadow_cascades = cascades;
        const Pixels lit = visibility(scene, Shadows::soft), depth = render(scene, {.target = target::camera_depth});
        CHECK(lit.worst([&](int x, int y) {
            const double eye_depth = 0.3 * 1000 / (1000 - depth(x, y).x * (1000 - 0.3));
            return lit(x, y).x < 0 ? 0 : lit(x, y).x - (1 - 0.75 * std::clamp((40 - eye_depth) / 8, 0.0, 1.0));
        }) < 0.005);
        CHECK(lit.count([&](int x, int y) { return lit(x, y).x > 0.3f && lit(x, y).x < 0.9f; }) > 0);
    }
}

TEST_CASE("no light leaks between a cube's faces") {
    // The light is shut in a box whose faces look inwards.
    const Pixels lit = visibility(
        scene_of(roofed_floor, {R"(/lights/0={"type": "point", "position": [1, 2, -1], "range": 30})",
                                R"(/objects/1={"mesh": "cube", "position": [1, 2, -1], "rotation": [10, 20, 30],
                                               "material": {"shader": "unlit", "state": {"cull": "front"}}})"}),
        Shadows::soft);
    CHECK(lit.count(Vec4f(0)) == lit.width * lit.height);
}

TEST_CASE("an alpha-tested caster lets light through its holes, and some objects cast nothing") {
    const auto dark_pixels = [](const std::vector<std::string>& changes) {
        std::vector<std::string> all{R"(/lights/0={"type": "directional"})", "/pipeline/shadow_resolution=1024"};
        all.insert(all.end(), changes.begin(), changes.end());
        const Pixels lit = visibility(scene_of(roofed_floor, all), Shadows::hard);
        return lit.count([&](int x, int y) { return lit(x, y).x < 0.5f; });
    };
    CHECK(dark_pixels({}) == 32 * 32);
    CHECK(dark_pixels({R"(/objects/1/material={"shader": "blinn_phong", "properties": {"alpha_cutoff": 0.5,
        "main_tex": {"generate": {"type": "checker", "cells": 2, "other_color": [0, 0, 0, 0]}}}})"}) == 32 * 32 / 2);
    CHECK(dark_pixels({"/objects/1/cast_shadows=false"}) == 0);
    CHECK(dark_pixels({R"(/objects/1/material={"shader": "unlit", "queue": "transparent"})"}) == 0);
}

TEST_CASE("a caster however close to a lamp casts its shadow, and the floor far below stays free of acne") {
    for (const char* type : {"point", "spot"}) {
        for (const float height : {0.04f, 8.0f}) {
            for (const float gap : {0.002f, 0.02f}) {
                INFO(std::string(type), " ", height, " ", gap);
                Scene scene = scene_of(roofed_floor, {"/size=[32, 32]", R"(/lights/0={"angle": 120})",
                                                      std::string("/lights/0/type=") + type});
                scene.lights[0].position = Vec3f{0, height, 0};
                scene.lights[0].range = 30;
                scene.cameras[0] = {.position = Vec3f{0, height / 4, 0},
                                    .look_at = Vec3f{0, 0, 0},
                                    .orthographic_size = height / 2,
                                    .near = height / 8,
                                    .far = height};
                // By similar triangles, its shadow is half as wide as the view.
                scene.objects[1].position = Vec3f{0, height - gap, 0};
                scene.objects[1].scale = Vec3f(gap / 2);
                const Pixels lit = visibility(scene, Shadows::hard);
                CHECK(lit.count([&](int x, int y) {
                    const double out = std::max(std::abs(x - 15.5), std::abs(y - 15.5));
                    return (out < 7 && lit(x, y).x != 0) || (out > 9 && lit(x, y).x != 1);
                }) == 0);
            }
        }
    }
}

TEST_CASE("a close caster counts with the faces that its material draws") {
    const auto middle = [](const std::string& roof) {
        const Scene scene =
            scene_of(roofed_floor, {"/size=[1, 1]", R"(/lights/0={"type": "point", "position": [0, 1.01, 0]})",
                                    R"(/objects/1={"mesh": "plane", "position": [0, 1, 0], )" + roof + "}"});
        return visibility(scene, Shadows::hard).center().x;
    };
    const std::string upside_down = R"("rotation": [180, 0, 0])",
                      state = R"(, "material": {"shader": "unlit", "state": )";
    CHECK(middle(R"("scale": [-1, 1, 1])") == 0);
    CHECK(middle(upside_down) == 1);
    CHECK(middle(upside_down + state + R"({"cull": "none"}})") == 0);
    CHECK(middle(upside_down + state + R"({"cull": "front"}})") == 0);
    CHECK(middle(upside_down + state + R"({"front_face": "cw"}})") == 0);
}

}  // namespace
}  // namespace tessera::test
