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

TEST_CASE("faults are named together, and undoing them leaves a GPU's noise") {
    const auto sparse = [](const Image& image) {
        const Pixels all(image);
        return std::move(*make_image({Format::rgba8, 128, 72}, [&](int x, int y, int) { return all(5 * x, 5 * y); }));
    };
    const Image gpu = sparse(gpu_image("materials")), golden = sparse(golden_image("materials"));
    const auto check = [&](const std::vector<std::string>& faults, auto fault) {
        Image expected = sparse(golden_image("materials")), actual = planted(gpu, fault);
        CHECK_MESSAGE(diagnose(expected, actual).faults == faults, causes_of(expected, actual));
        undo_faults(expected, actual, faults);
        CHECK(compare_images(expected, actual, {.tolerance = 4, .max_pixels = 90}).matches);
    };
    check({"flip-y", "srgb-twice", "bgra"},
          [&](auto at, int x, int y) { return swizzle<"bgra">(with_curve(at(x, gpu.height() - 1 - y), srgb_encode)); });
    check({"flip-x", "srgb-missing"},
          [&](auto at, int x, int y) { return with_curve(at(gpu.width() - 1 - x, y), srgb_decode); });
    check({"flip-y", "shift-right"}, [&](auto at, int x, int y) { return at(x - 1, gpu.height() - 1 - y); });

    // A flip is named even where another fault leaves no pixel right.
    const Image dimmed = planted(gpu, [&](auto at, int x, int y) {
        return Vec4f{at(x, gpu.height() - 1 - y).rgb() * 0.8f, 1};
    });
    CHECK(diagnose(golden, dimmed).faults == std::vector<std::string>{"flip-y"});

    const auto depth = [](bool is_faulty) {
        Image image = std::move(*make_image({Format::r32f, 16, 16}, [&](int x, int y, int) {
            const float z = static_cast<float>(x * x + (is_faulty ? 15 - y : y) * 9) / 400;
            return Vec4f(is_faulty ? 1 - z : z);
        }));
        image.set_meaning({Content::depth});
        return image;
    };
    CHECK(diagnose(depth(false), depth(true)).faults == std::vector<std::string>{"flip-y", "reverse-depth"});
    CHECK_ERROR(check_faults({"srgb-twice", "srgb-missing"}), "both srgb-twice and srgb-missing");
}

TEST_CASE("an object that has moved is no shift of the image, nor a matter of edges") {
    const auto drawn = [](double x) {
        const Scene scene = scene_of(R"({"size": [160, 96], "camera": {"position": [0, 0, 5], "orthographic_size": 2.4},
            "ambient": [0.3, 0.3, 0.3], "lights": [{"type": "directional", "direction": [-0.4, -1, -0.6]}],
            "objects": [{"mesh": "sphere", "position": [0, 0, 0], "scale": 2}, {"mesh": "sphere", "position": [-2.8, 1, 0], "scale": 2},
                        {"mesh": "cube", "position": [2.5, -1, 0], "rotation": [20, 30, 10], "scale": 1.5}]})",
                                     {"/objects/0/position/0=" + std::to_string(x)});
        return Renderer().render(scene).image;
    };
    for (const double pixels : {0.3, 0.5, 1.0, 2.0, 6.0}) CHECK(causes_of(*drawn(0), *drawn(pixels / 20)) == "");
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
