// The faults are planted in a real GPU's images, and sought from Tessera's own.
#include <tessera/core/image_file.h>
#include <tessera/golden/compare.h>
#include <tessera/scenes/scene_file.h>

#include "support/canvas.h"

namespace tessera::test {
namespace {

Image gpu_image(const std::string& name) { return load_image(source_path("tests/port/gpu/" + name + ".png")); }
Image golden_image(const std::string& name) { return load_image(source_path("golden/images/" + name + ".png")); }

template <class Fault>
Image planted(const Image& image, Fault fault) {
    const Pixels pixels(image);
    const auto at = [&](int x, int y) {
        return pixels(std::clamp(x, 0, pixels.width - 1), std::clamp(y, 0, pixels.height - 1));
    };
    return std::move(
        *make_image({Format::rgba8, pixels.width, pixels.height}, [&](int x, int y, int) { return fault(at, x, y); }));
}

std::string causes_of(const Image& expected, const Image& actual) {
    std::string all;
    for (const std::string& cause : likely_causes(expected, actual)) all += cause + '\n';
    return all;
}

Vec4f with_curve(const Vec4f& color, double (*curve)(double)) {
    return {each_component([&](float c) { return static_cast<float>(curve(c)); }, color.rgb()), color.w};
}

TEST_CASE("each planted fault is named, and no other") {
    for (const std::string name : {"materials", "raindrops", "fur", "fog_of_war"}) {
        const Image expected = golden_image(name), gpu = gpu_image(name);
        const auto check = [&](const std::string& words, auto fault) {
            const std::string named = causes_of(expected, planted(gpu, fault));
            CHECK_MESSAGE((named.find(words) != std::string::npos && std::ranges::count(named, '\n') == 1), name, ", ",
                          words, ": ", named);
        };
        check("flipped vertically", [&](auto at, int x, int y) { return at(x, gpu.height() - 1 - y); });
        check("flipped horizontally", [&](auto at, int x, int y) { return at(gpu.width() - 1 - x, y); });
        check("swapped: the order is BGRA", [](auto at, int x, int y) { return swizzle<"bgra">(at(x, y)); });
        check("encoded twice", [](auto at, int x, int y) { return with_curve(at(x, y), srgb_encode); });
        check("not encoded", [](auto at, int x, int y) { return with_curve(at(x, y), srgb_decode); });
        check("one pixel right", [](auto at, int x, int y) { return at(x - 1, y); });
        check("one pixel left and up", [](auto at, int x, int y) { return at(x + 1, y + 1); });
        check("half a pixel down", [](auto at, int x, int y) { return (at(x, y) + at(x, y - 1)) * 0.5f; });
        check("half a pixel left and up", [](auto at, int x, int y) {
            return (at(x, y) + at(x + 1, y) + at(x, y + 1) + at(x + 1, y + 1)) * 0.25f;
        });

        const auto faded = [](auto at, int x, int y) {
            return Vec4f{at(x, y).rgb(), static_cast<float>(x % 200 + 30) / 255};
        };
        const auto premultiplied = [&](auto at, int x, int y) {
            return Vec4f{at(x, y).rgb() * faded(at, x, y).w, faded(at, x, y).w};
        };
        CHECK(causes_of(planted(expected, faded), planted(gpu, premultiplied))
                  .starts_with("the colour is premultiplied"));
    }
}

TEST_CASE("reversed depth, and edges alone") {
    const auto middle_panel = [](auto at, int x, int y) { return at(220 + x / 4, y); };
    const auto reversed = [&](auto at, int x, int y) { return Vec4f{1.0f - middle_panel(at, x, y).rgb(), 1}; };
    CHECK(causes_of(planted(golden_image("depth_texture"), middle_panel), planted(gpu_image("depth_texture"), reversed))
              .starts_with("this is reversed depth"));

    const Scene aliased =
        load_scene(source_path("scenes/examples/green_cube.json"), registry(), {.overrides = {"/pipeline/samples=1"}});
    CHECK(
        causes_of(*Renderer().render(aliased).image, gpu_image("green_cube")).starts_with("they differ on edges only"));
}

TEST_CASE("nothing is named for unrelated images") {
    const std::vector<std::string> names{"deferred",       "fog_of_war",      "fur", "green_cube", "motion_blur",
                                         "sky_procedural", "fog_of_war_world"};
    for (size_t i = 1; i < names.size(); ++i) CHECK(causes_of(golden_image(names[i - 1]), gpu_image(names[i])) == "");
    Random random(1);
    const auto noise = [&] {
        return make_image({Format::rgba8, 64, 64}, [&](int, int, int) { return random.color(); });
    };
    CHECK(causes_of(*noise(), *noise()) == "");
    CHECK(causes_of(gpu_image("fur"), planted(gpu_image("fur"), [](auto at, int x, int y) {
                        return at(x, y) + Vec4f{0.1f, 0, 0, 0};
                    })) == "");
}

}  // namespace
}  // namespace tessera::test
