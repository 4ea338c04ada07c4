#include <cmath>

#include <tessera/golden/compare.h>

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
              "1 of 20 pixels differ; the largest difference is 1 of 255, at 3,2");
        CHECK_FALSE(compare_images(plain, changed).matches);
        CHECK(compare_images(plain, changed, {.tolerance = 1}).matches);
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
    CHECK(compare_images(nan, nan).matches);
}

}  // namespace
}  // namespace tessera::test
