// A golden of one colour mostly means that nothing was drawn, and it would go on passing whatever became of the input.
#pragma once

#include <tessera/pipeline/renderer.h>

namespace tessera {

bool is_one_color(const Image& image);

/// Whether the scene has objects, but gives this image without them too.
bool hides_its_objects(const Scene& scene, double time, const Image& image, Renderer& renderer);

}  // namespace tessera
