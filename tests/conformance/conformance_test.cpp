// scenes/ holds command-level scenes, and gpu/ what an NVIDIA H100 drew for each. See docs/conformance.md.
#include <nlohmann/json.hpp>

#include <tessera/core/image_file.h>
#include <tessera/golden/compare.h>
#include <tessera/scenes/scene_file.h>

#include "support/support.h"

namespace tessera::test {
namespace {

/// A limit that is far above what differs would let a fault through, so that fails too.
void check_distance(const std::filesystem::path& scene, const std::filesystem::path& gpu, const nlohmann::json& limit) {
    CompareOptions options{limit.at("tolerance"), limit.at("max_pixels")};
    if (limit.contains("max_flip_mean")) options.max_flip_mean = limit.at("max_flip_mean").get<double>();
    const Comparison result =
        compare_images(load_image(gpu), *Renderer().render(load_scene(scene, registry())).image, options);
    CHECK_MESSAGE(result.matches, scene.stem(), ": ", result.summary());
    CHECK_MESSAGE(options.max_pixels <= 2 * result.differing_pixels + 16, scene.stem(), ": its limit is too loose");
}

TEST_CASE("each scene is within its limit of the GPU's image") {
    const std::filesystem::path folder = source_path("tests/conformance");
    const auto limits = nlohmann::json::parse(contents_of(folder / "limits.json"));
    REQUIRE(limits.size() == 40);
    for (const auto& limit : limits.items())
        check_distance(folder / "scenes" / (limit.key() + ".json"), folder / "gpu" / (limit.key() + ".png"),
                       limit.value());
}

TEST_CASE("each example is as the OpenGL port drew it on the GPU") {
    // Where FLIP's limit is above 0.01, flat areas are one step off because the GPU rounds sRGB and halves more
    // coarsely.
    const auto limits = nlohmann::json::parse(contents_of(source_path("tests/conformance/example_limits.json")));
    for (const std::filesystem::path& file : std::filesystem::directory_iterator(source_path("scenes/examples"))) {
        const std::string name = file.stem();
        if (file.extension() != ".json" || name == "own_shader") continue;
        REQUIRE_MESSAGE(limits.contains(name), name);
        check_distance(file, source_path("tests/port/gpu/" + name + ".png"), limits.at(name));
    }
}

}  // namespace
}  // namespace tessera::test
