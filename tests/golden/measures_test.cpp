// HDR-FLIP, and the measures of depth, stencil and integers.
#include <cmath>
#include <cstring>

#include <tessera/core/image_file.h>
#include <tessera/golden/doctest.h>

#include "support/canvas.h"

namespace tessera::test {
namespace {

Image all_of(Format format, Vec4f value) {
    return std::move(*make_image({format, 20, 20}, [&](int, int, int) { return value; }));
}

Image grey_light(float light) { return all_of(Format::rgba32f, {Vec3f(light), 1}); }

/// A chequered ramp with a round lamp, all moved `shift` pixels to the left.
Image lit_room(float lamp, int shift) {
    return std::move(*make_image({Format::rgba32f, 96, 80}, [=](int column, int y, int) {
        const int x = column + shift;
        if ((x - 60) * (x - 60) + (y - 30) * (y - 30) < 50) return Vec4f{Vec3f{1, 0.75f, 0.5f} * lamp, 1};
        const Vec3f ramp = Vec3f(Vec3i{x + 1, y + 1, 1}) / Vec3f{64, 128, 8};
        return Vec4f{ramp * ((x / 12 + y / 10) % 2 == 1 ? 1.0f : 0.25f), 1};
    }));
}

TEST_CASE("HDR-FLIP gives what its authors' program gives") {
    // The values are from FLIP.h of NVlabs/flip, version 1.6, with its defaults.
    const auto check = [](const Image& expected, const Image& actual, double mean, double largest) {
        const Comparison result = compare_images(expected, actual, {.measure_flip = true});
        CHECK(std::abs(result.flip_mean.value_or(0) - mean) < 1e-4);
        CHECK(std::abs(result.flip_max.value_or(0) - largest) < 1e-4);
        CHECK(result.summary().find("HDR-FLIP mean") != std::string::npos);
    };
    check(lit_room(200, 0), lit_room(500, 0), 0.010830, 0.322813);
    check(lit_room(200, 0), lit_room(200, 1), 0.200190, 0.863019);
    check(grey_light(4), grey_light(100), 0.204464, 0.204464);
}

TEST_CASE("a limit on FLIP sees floats that are bright, dim or negative, or that should be black") {
    const CompareOptions limit{.max_flip_mean = 0.05};
    for (const auto& pair : {std::pair{4.0f, 100.0f}, {1e-5f, 1e-4f}, {-4.0f, -100.0f}, {0.0f, 1e-3f}}) {
        CAPTURE(pair.first);
        const auto [a, b] = pair;
        CHECK_FALSE(compare_images(grey_light(a), grey_light(b), limit).matches);
        CHECK_FALSE(compare_images(grey_light(b), grey_light(a), limit).matches);
        CHECK_IMAGES_MATCH(grey_light(a), grey_light(a * 1.0005f), limit);
    }
    const auto spot = [](float light) {
        return make_image({Format::rgba16f, 20, 20}, [=](int x, int, int) {
            return Vec4f{Vec3f(x < 6 ? light : 0), 1};
        });
    };
    CHECK_FALSE(compare_images(*spot(4), *spot(100), limit).matches);
    CHECK_IMAGES_MATCH(*spot(4), *spot(4.01f), limit);
    CHECK_IMAGES_MATCH(*spot(INFINITY), *spot(INFINITY), limit);
}

/// Of a wall, for a camera whose planes are at 0.3 and 1000.
float depth_at(double distance) { return static_cast<float>(1000 / (1000 - 0.3) * (1 - 0.3 / distance)); }
Image depth_image(float depth) { return all_of(Format::d32f, Vec4f(depth)); }

TEST_CASE("no allowance for colours covers depth, but a GPU's noise passes") {
    for (const CompareOptions& options :
         {CompareOptions{.tolerance = 2}, CompareOptions{.tolerance = 255}, CompareOptions{.relative_tolerance = 0.5},
          CompareOptions{.max_flip_mean = 0.9}}) {
        for (const bool reversed : {false, true}) {
            const auto wall = [=](double distance) {
                return depth_image(reversed ? 1 - depth_at(distance) : depth_at(distance));
            };
            CHECK_FALSE(compare_images(wall(40), wall(400), options).matches);
            CHECK_FALSE(compare_images(wall(40), wall(41), options).matches);
            CHECK_IMAGES_MATCH(wall(40), wall(40.2), options);
        }
        CHECK_IMAGES_MATCH(depth_image(1), depth_image(std::nextafter(1.0f, 0.0f)), options);
        CHECK_FALSE(compare_images(depth_image(0), depth_image(1), options).matches);
    }
    const Image wall = depth_image(depth_at(40));
    CHECK_FALSE(compare_images(wall, depth_image(std::nextafter(depth_at(40), 1.0f))).matches);
    CHECK_IMAGES_MATCH(wall, depth_image(depth_at(42)), {.depth_tolerance = 0.06});
    CHECK_FALSE(compare_images(wall, depth_image(depth_at(42)), {.depth_tolerance = 0.04}).matches);
    CHECK_FALSE(compare_images(wall, depth_image(depth_at(40.02)), {.tolerance = 2, .depth_tolerance = 0}).matches);
    CHECK(compare_images(wall, depth_image(depth_at(41))).summary() ==
          "400 of 400 pixels differ; the largest difference in depth is 2.54% of the distance, at 0,0");
}

TEST_CASE("one image that knows it is depth is enough, and only red counts") {
    const Image in_red = all_of(Format::r32f, Vec4f(depth_at(40)));
    CHECK_IMAGES_MATCH(in_red, depth_image(depth_at(40)));
    CHECK_FALSE(compare_images(in_red, depth_image(depth_at(400)), {.tolerance = 2}).matches);
    CHECK_FALSE(compare_images(depth_image(depth_at(400)), in_red, {.tolerance = 2}).matches);
}

TEST_CASE("stencil must be equal, beside a depth or in an image of its own") {
    const CompareOptions lenient{.tolerance = 9, .integer_tolerance = 9};
    const Image plain = all_of(Format::d32f_s8, Vec4f(0.5f)), marked = all_of(Format::d32f_s8, Vec4f(0.5f));
    *marked.stencil_plane().at(3, 4) = std::byte{1};
    CHECK(compare_images(plain, marked, lenient).summary() == "1 of 400 pixels differ, 1 of them in stencil");
    CHECK_FALSE(compare_images(plain, marked, {.forgive_edges = true}).matches);

    Image one = all_of(Format::rgba8, Vec4f(1.0f / 255));
    one.set_meaning({Content::stencil});
    const Comparison result = compare_images(one, all_of(Format::rgba8, Vec4f(2.0f / 255)), lenient);
    CHECK((!result.matches && result.largest_difference == 1));
}

TEST_CASE("integers are compared in all their bits") {
    const auto with = [](uint32_t number) {
        Image image({Format::r32ui, 3, 3});
        std::memcpy(image.plane().at(1, 1), &number, sizeof number);
        return image;
    };
    CHECK_FALSE(compare_images(with(0xfffffff0), with(0xfffffff1)).matches);
    CHECK_FALSE(compare_images(with(100), with(101), {.tolerance = 255, .relative_tolerance = 0.5}).matches);
    CHECK_IMAGES_MATCH(with(100), with(102), {.integer_tolerance = 2});
    CHECK_FALSE(compare_images(with(100), with(103), {.integer_tolerance = 2}).matches);
}

TEST_CASE("an edge in depth or integers may move, but an integer between two others is no edge") {
    for (const Format format : {Format::d32f, Format::r32ui}) {
        const auto step = [=](int at, float first) {
            const float scale = format == Format::d32f ? 0.125f : 1;
            return make_image({format, 12, 4}, [=](int x, int, int) {
                return Vec4f(scale * (x < at ? 2 : x == at ? first : 6));
            });
        };
        CHECK_IMAGES_MATCH(*step(4, 6), *step(5, 6), {.forgive_edges = true});
        CHECK_FALSE(compare_images(*step(4, 6), *step(6, 6), {.forgive_edges = true}).matches);
        if (format == Format::r32ui)
            CHECK_FALSE(compare_images(*step(4, 3), *step(4, 4), {.forgive_edges = true}).matches);
    }
}

}  // namespace
}  // namespace tessera::test
