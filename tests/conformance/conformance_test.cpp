// scenes/ holds command-level scenes, and gpu/ what an NVIDIA H100 drew for each. See docs/conformance.md.
#include <nlohmann/json.hpp>

#include <tessera/core/image_file.h>
#include <tessera/golden/compare.h>
#include <tessera/scenes/scene_file.h>

#include "support/support.h"

namespace tessera::test {
namespace {

TEST_CASE("each scene is within its limit of the GPU's image") {
    const std::filesystem::path folder = source_path("tests/conformance");
    const auto limits = nlohmann::json::parse(contents_of(folder / "limits.json"));
    REQUIRE(limits.size() == 40);
    for (const auto& limit : limits.items()) {
        const Scene scene = load_scene(folder / "scenes" / (limit.key() + ".json"), registry());
        const Comparison result =
            compare_images(load_image(folder / "gpu" / (limit.key() + ".png")), *Renderer().render(scene).image,
                           {limit.value()["tolerance"], limit.value()["max_pixels"]});
        CHECK_MESSAGE(result.matches, limit.key(), ": ", result.summary());
    }
}

TEST_CASE("each example is as the OpenGL port drew it on the GPU") {
    // In these, flat areas are one step off because the GPU rounds sRGB and halves more coarsely.
    const std::map<std::string, double> rounded_apart = {{"deferred_ldr", 0.011},  {"distortion", 0.018},
                                                         {"frosted_glass", 0.012}, {"frosted_glass_commands", 0.012},
                                                         {"motion_blur", 0.011},   {"sky_cube", 0.011}};
    for (const std::filesystem::path& file : std::filesystem::directory_iterator(source_path("scenes/examples"))) {
        const std::string name = file.stem();
        if (file.extension() != ".json" || name == "own_shader") continue;
        const Image gpu = load_image(source_path("tests/port/gpu/" + name + ".png"));
        const CompareOptions limits{.tolerance = 2,
                                    .max_pixels = static_cast<uint64_t>(gpu.width() * gpu.height() / 200),
                                    .max_flip_mean = rounded_apart.contains(name) ? rounded_apart.at(name) : 0.01};
        const Comparison result = compare_images(gpu, *Renderer().render(load_scene(file, registry())).image, limits);
        CHECK_MESSAGE(result.matches, name, ": ", result.summary());
    }
}

}  // namespace
}  // namespace tessera::test
