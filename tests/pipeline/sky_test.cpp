// Skies and tone mapping.
#include <cmath>

#include <tessera/pipeline/procedural.h>

#include "support/canvas.h"

namespace tessera::test {
namespace {

/// The sky's colour in one direction.
Vec4f sky_towards(Scene scene, Vec3f direction) {
    scene.size = {1, 1};
    scene.pipeline.hdr = true;
    scene.cameras = {{.position = {3, 4, 5}, .look_at = Vec3f{3, 4, 5} + direction, .fov = 0.01f}};
    return render(scene, {.target = target::camera}).center();
}

Scene under(const char* shader, PropertyValues values = {}) {
    return {.sky = make_material(registry().shader(shader), std::move(values))};
}

TEST_CASE("the gradient mixes by a power of the height") {
    const Scene scene =
        under("gradient_sky",
              {{"zenith", Vec3f{1, 0, 0}}, {"horizon", Vec3f{0, 1, 0}}, {"ground", Vec3f{0, 0, 1}}, {"exponent", 2}});
    CHECK(distance(sky_towards(scene, {0, 3, 4}), {0.36f, 0.64f, 0, 1}) < 1e-3);
    CHECK(distance(sky_towards(scene, {3, -4, 0}), {0, 0.36f, 0.64f, 1}) < 1e-3);
}

TEST_CASE("a cube sky shows each face in its direction, and can be turned") {
    const auto faces =
        make_image({.format = Format::r32f, .width = 4, .height = 4, .kind = ImageKind::cube, .layers = 6},
                   [](int, int, int face) { return Vec4f(static_cast<float>(face)); });
    for (int face = 0; face < 6; ++face) {
        Vec3f direction;
        direction[face / 2] = face % 2 == 0 ? 1 : -1;
        CHECK(sky_towards(under("cube_sky", {{"texture", faces}, {"exposure", 2}}), direction).x == 2 * face);
    }
    CHECK(sky_towards(under("cube_sky", {{"texture", faces}, {"rotation", 90}}), {1, 0, 0}).x == 4);
}

TEST_CASE("a panorama has -z in its middle and +x to the right, and no seam") {
    const auto own_uv = std::make_shared<Image>(paint_texture({64, 32}, [](Vec2f uv) { return Vec4f{uv, 0, 1}; }));
    CHECK(distance(sky_towards(under("panorama_sky", {{"texture", own_uv}}), {0, 0, -1}), {0.5f, 0.5f, 0, 1}) < 1e-3);
    CHECK(distance(sky_towards(under("panorama_sky", {{"texture", own_uv}}), {1, 1, 0}), {0.75f, 0.25f, 0, 1}) < 1e-3);

    // It is white around the seam, but grey in its smallest levels.
    Scene scene = under("panorama_sky",
                        {{"texture", make_image({.width = 64, .height = 32, .levels = 7},
                                                [](int x, int, int) { return Vec4f(x < 16 || x >= 48 ? 1 : 0); })}});
    scene.size = {34, 16};
    scene.cameras = {{.look_at = Vec3f{0, 0, 1}, .fov = 20}};
    CHECK(render(scene).count(Vec4f(1)) == 34 * 16);
}

TEST_CASE("the procedural sky is the integral of single scattering") {
    Scene scene = under("procedural_sky");
    const Vec3d to_sun = normalize(Vec3d{1, 1, 0});
    scene.lights = {{.type = LightType::point}, {.direction = Vec3f(-to_sun), .intensity = 2}};
    for (const Vec3d view : {Vec3d{0, 1, 0}, normalize(Vec3d{-1, 1, 0}), normalize(Vec3d{3, 2, 1})}) {
        const double cosine = dot(view, to_sun);
        const double haze_phase = 0.36 / std::pow(1.64 - 1.6 * cosine, 1.5), air_phase = 0.75 * (1 + cosine * cosine);
        for (int c = 0; c < 3; ++c) {
            // March up through flat layers, which the high sun and view allow.
            const double air = Vec3d{0.046, 0.108, 0.265}[c], depth = air + 0.012;
            double sum = 0;
            for (int layer = 0; layer < 100; ++layer) {
                const double below = (layer + 0.5) / 100;
                sum += (air * air_phase + 0.012 * haze_phase) / view.y / 100 *
                       std::exp(-depth * (below / view.y + (1 - below) / to_sun.y));
            }
            CHECK(sky_towards(scene, view)[c] / (sum * 0.9 * 2 * 1.3) == doctest::Approx(1).epsilon(0.01));
        }
    }
    CHECK(sky_towards(scene, to_sun).x > 10 * sky_towards(scene, to_sun + Vec3d{0, 0, 0.041}).x);
    scene.lights[1].direction = {-1, 0, 0};
    const Vec4f sunset = sky_towards(scene, {1, 0.06f, 0});
    CHECK(sunset.x > 3 * sunset.z);
}

TEST_CASE("tone mapping follows its curves, on the straight colour") {
    const auto mapped = [](const std::string& feature, const std::string& alpha = "1") {
        return render(R"({"size": [2, 2], "pipeline": {"hdr": true}})",
                      {"/camera/background=[3, 0.5, 0.125, " + alpha + "]", "/features=[" + feature + "]"})
            .center();
    };
    const auto expected = [](double (*curve)(double), float alpha = 1) {
        return Vec4f{each_component([&](double c) { return srgb_encode(curve(c)); }, Vec3d{3, 0.5, 0.125}), alpha};
    };
    constexpr double step = 1.0 / 255;
    CHECK(distance(mapped(""), expected([](double c) { return c; })) < step);
    CHECK(distance(mapped(R"({"type": "tone_mapping", "curve": "none", "exposure": 0.25})"),
                   expected([](double c) { return c / 4; })) < step);
    CHECK(distance(mapped(R"({"type": "tone_mapping", "curve": "reinhard"})", "0.25"),
                   expected([](double c) { return c / (1 + c); }, 0.25f)) < step);
    CHECK(distance(mapped(R"("tone_mapping")"),
                   expected([](double c) { return c * (2.51 * c + 0.03) / (c * (2.43 * c + 0.59) + 0.14); })) < step);
}

}  // namespace
}  // namespace tessera::test
