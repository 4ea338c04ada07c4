#include "golden/runner/flat_image.h"

#include <algorithm>

#include <tessera/golden/compare.h>

namespace tessera {

bool is_one_color(const Image& image) {
    std::vector<Vec4f> row(image.width());
    image.read_stored_row(0, row);
    const Vec4f first = row.front();
    for (int y = 0; y < image.height(); ++y) {
        image.read_stored_row(y, row);
        if (std::ranges::count(row, first) != image.width()) return false;
    }
    return true;
}

bool hides_its_objects(const Scene& scene, double time, const Image& image, Renderer& renderer) {
    if (std::ranges::none_of(scene.objects, &Object::has_geometry)) return false;
    // They are hidden and not removed, since cameras may hang from them.
    Scene bare = scene;
    for (Object& object : bare.objects) object.visible = 0;
    return compare_images(*renderer.render(bare, {.time = time}).image, image, {}).matches;
}

}  // namespace tessera
