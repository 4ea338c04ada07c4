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

}  // namespace
}  // namespace tessera::test
