#include <cmath>

#include <tessera/core/image_file.h>
#include <tessera/golden/doctest.h>

#include "support/canvas.h"

namespace tessera::test {
namespace {

/// Grey, but for one pixel.
Image with_pixel(Format format, Vec4f color) {
    return std::move(
        *make_image({format, 5, 4}, [&](int x, int y, int) { return x == 3 && y == 2 ? color : Vec4f(0.2f); }));
}

TEST_CASE("one step in one channel of one pixel differs, alpha too") {
    const Image plain = with_pixel(Format::rgba8, Vec4f(0.2f));
    for (int channel = 0; channel < 4; ++channel) {
        Vec4f color(0.2f);
        color[channel] += 1.0f / 255;
        const Image changed = with_pixel(Format::rgba8, color);
        CHECK(compare_images(plain, changed).summary() ==
              "1 of 20 pixels differ; the largest difference is 1 of 255, at 3,2; PSNR " +
                  std::string(channel < 3 ? "65.91" : "inf") + " dB");
        CHECK_FALSE(compare_images(plain, changed).matches);
        CHECK_IMAGES_MATCH(plain, changed, {.tolerance = 1, .max_pixels = 0});
        CHECK(compare_images(plain, changed, {.max_pixels = 1}).matches);
    }
}

TEST_CASE("floats are compared exactly with floats, and rounded for bytes") {
    const Image floats = with_pixel(Format::rgba32f, Vec4f(std::nextafter(0.2f, 1.0f)));
    CHECK_FALSE(compare_images(floats, with_pixel(Format::rgba32f, Vec4f(0.2f))).matches);
    CHECK(compare_images(floats, with_pixel(Format::rgba8, Vec4f(0.2f))).matches);
}

TEST_CASE("no tolerance forgives another size, or NaN against a number") {
    const CompareOptions lenient{1000, 1000};
    const Image nan = with_pixel(Format::rgba32f, Vec4f(std::nanf("")));
    CHECK_FALSE(compare_images(nan, with_pixel(Format::rgba32f, Vec4f()), lenient).matches);
    CHECK_FALSE(compare_images(Image({.width = 2}), Image({.height = 2}), lenient).matches);
    CHECK_FALSE(compare_images(with_pixel(Format::rgba8, Vec4f()), nan, lenient).matches);
    CHECK(compare_images(nan, nan).matches);
}

TEST_CASE("16 bits are kept, and equal the 8 that they repeat") {
    const Image bytes = with_pixel(Format::rgba8, Vec4f(0.6f)), words = with_pixel(Format::rgba16, Vec4f(0.6f));
    const Image finer = with_pixel(Format::rgba16, Vec4f(0.6f + 1.0f / 65535));
    CHECK_IMAGES_MATCH(bytes, words);
    CHECK_FALSE(compare_images(words, finer).matches);
    CHECK_FALSE(compare_images(bytes, finer).matches);
}

TEST_CASE("the relative tolerance, the hard cap and the mask") {
    const Image bright = with_pixel(Format::rgba32f, Vec4f(100)), brighter = with_pixel(Format::rgba32f, Vec4f(101));
    CHECK(compare_images(bright, brighter, {.relative_tolerance = 0.011}).matches);
    CHECK_FALSE(compare_images(bright, brighter, {.relative_tolerance = 0.009}).matches);
    CHECK(compare_images(bright, brighter, {.max_pixels = 1, .max_diff = 255}).matches);
    CHECK_FALSE(compare_images(bright, brighter, {.max_pixels = 1, .max_diff = 254}).matches);

    const auto mask = [](Vec4f hole) { return std::make_shared<const Image>(with_pixel(Format::rgba8, hole)); };
    CHECK(compare_images(bright, brighter, {.mask = mask(black)}).compared_pixels == 19);
    CHECK(compare_images(bright, brighter, {.mask = mask({1, 1, 1, 0})}).matches);
    CHECK_FALSE(compare_images(bright, brighter, {.mask = mask(white)}).matches);
    CHECK_ERROR(compare_images(bright, brighter, {.mask = make_image({.width = 5, .height = 4})}),
                "nothing to compare");
    CHECK_ERROR(compare_images(bright, brighter, {.mask = make_image({.width = 4, .height = 4})}), "the mask is 4x4");
}

TEST_CASE("an edge may move by one pixel, but not by two, and no line or speck may come or go") {
    const auto white_from = [](int first, int end) {
        return make_image({Format::rgba8, 12, 6},
                          [=](int x, int, int) { return x >= first && x < end ? white : black; });
    };
    const CompareOptions forgiving{.forgive_edges = true};
    CHECK(compare_images(*white_from(4, 12), *white_from(5, 12), forgiving).matches);
    CHECK_FALSE(compare_images(*white_from(4, 12), *white_from(6, 12), forgiving).matches);
    CHECK_FALSE(compare_images(*white_from(4, 5), *white_from(0, 0), forgiving).matches);
    CHECK_FALSE(
        compare_images(with_pixel(Format::rgba8, Vec4f(0.2f)), with_pixel(Format::rgba8, white), forgiving).matches);
}

TEST_CASE("FLIP between green and blue is 1 by its definition, and its limits judge") {
    const auto plain = [](Vec4f color) {
        return make_image({Format::rgba8, 20, 70}, [=](int, int, int) { return color; });
    };
    CHECK(compare_images(*plain(green), *plain(blue), {.measure_flip = true}).flip_mean.value_or(0) ==
          doctest::Approx(1).epsilon(1e-3));
    CHECK(compare_images(*plain(green), *plain({0, 0.99f, 0, 1}), {.max_flip_mean = 0.2}).matches);
    CHECK_FALSE(compare_images(*plain(green), *plain({0, 0.99f, 0, 1}), {.max_flip = 0.01}).matches);
    CHECK_FALSE(compare_images(*plain(green), *plain({0, 1, 0, 0.5f}), {.max_flip_mean = 0.2}).matches);
}

TEST_CASE("the diff marks one wrong pixel, and rings it") {
    const auto grey = [](int wrong) {
        return make_image({Format::rgba8, 64, 64},
                          [=](int x, int y, int) { return Vec4f(x == wrong && y == 30 ? 0.504f : 0.5f); });
    };
    const Pixels diff(diff_image(*grey(-1), *grey(20)));
    CHECK((diff(20, 30).x == 1 && diff(20, 30).z == 0 && diff(0, 0).x < 0.4f));
    CHECK(diff.count(
              [&](int x, int y) { return diff(x, y).z == 1 && std::abs(std::hypot(x - 20, y - 30) - 6.5) < 1; }) > 30);
}

}  // namespace
}  // namespace tessera::test
