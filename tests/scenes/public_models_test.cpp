// Public models, which are not part of the project. They are looked for in ../shared/assets, beside the checkout.
#include <cstdio>

#include <tessera/scenes/scene_file.h>

#include "support/support.h"

namespace tessera::test {
namespace {

namespace fs = std::filesystem;

TEST_CASE("every public model fills its image, and its forms give the same pixels") {
    const fs::path assets = source_path("../shared/assets");
    if (!fs::exists(assets)) {
        std::puts("SKIPPED: there is no ../shared/assets");
        return;
    }
    std::map<fs::path, Pixels> first_forms;
    for (const fs::path& file : fs::recursive_directory_iterator(assets)) {
        if (file.extension() != ".gltf" && file.extension() != ".glb" && file.extension() != ".obj") continue;
        CAPTURE(file);
        const Pixels image = render(load_scene(file, registry(), {.size = Vec2i{96, 72}}));
        CHECK(image.count(image(0, 0)) < 96 * 72 * 97 / 100);
        CHECK(first_forms.try_emplace(file.stem(), image).first->second.differences(image) == 0);
    }
    CHECK(first_forms.size() >= 20);
}

}  // namespace
}  // namespace tessera::test
