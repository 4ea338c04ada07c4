// scenes/ holds command-level scenes, and gpu/ what an NVIDIA H100 drew for each. See docs/conformance.md.
#include <nlohmann/json.hpp>

#include <tessera/core/image_file.h>
#include <tessera/golden/compare.h>
#include <tessera/scenes/scene_file.h>

#include "support/support.h"

namespace tessera::test {
namespace {

namespace fs = std::filesystem;

/// Holds each scene in a folder to its limit. One that is far above what differs would let a fault through, so that
/// fails too.
void check_distances(const fs::path& scenes, const fs::path& gpu, const fs::path& limits_file) {
    const auto limits = nlohmann::json::parse(contents_of(limits_file));
    size_t count = 0;
    for (const fs::path& file : fs::recursive_directory_iterator(scenes)) {
        const std::string name = file.lexically_relative(scenes).replace_extension();
        // These two need shaders in C++ that have no GLSL.
        if (file.extension() != ".json" || name == "own_shader" || name.starts_with("extending/")) continue;
        CHECK_MESSAGE(limits.contains(name), name, " has no image from a GPU");
        if (!limits.contains(name)) continue;
        ++count;
        const nlohmann::json& limit = limits.at(name);
        CompareOptions options{limit.at("tolerance"), limit.at("max_pixels")};
        if (limit.contains("max_flip_mean")) options.max_flip_mean = limit.at("max_flip_mean").get<double>();
        const Image theirs = load_image(gpu / (name + ".png"));
        LoadOptions load;
        if (limit.contains("size")) load.size = Vec2i{theirs.width(), theirs.height()};
        const Rendering ours = Renderer().render(load_scene(file, registry(), load), {limit.value("time", 0.0)});
        const Comparison result = compare_images(theirs, *ours.image, options);
        CHECK_MESSAGE(result.matches, name, ": ", result.summary());
        CHECK_MESSAGE(options.max_pixels <= 2 * result.differing_pixels + 16, name, ": its limit is too loose");
    }
    CHECK(count == limits.size());
}

TEST_CASE("each scene is within its limit of the GPU's image") {
    const fs::path folder = source_path("tests/conformance");
    check_distances(folder / "scenes", folder / "gpu", folder / "limits.json");
}

TEST_CASE("each example is as the OpenGL port drew it on the GPU") {
    // Where FLIP's limit is above 0.01, flat areas are one step off because the GPU rounds sRGB and halves more
    // coarsely.
    check_distances(source_path("scenes/examples"), source_path("tests/port/gpu"),
                    source_path("tests/conformance/example_limits.json"));
}

}  // namespace
}  // namespace tessera::test
