#pragma once

#include <tessera/pipeline/scene.h>

namespace tessera {

/// Places a camera so that the objects, as they stand at time 0, fill its image, and fits its near and far planes
/// to them. `angles` turn it about y from +z, and then up.
void frame_objects(Camera& camera, const std::vector<Object>& objects, Vec2f angles, float aspect);

}  // namespace tessera
