#pragma once

#include <tessera/pipeline/feature.h>

#include "pipeline/placement.h"

namespace tessera {

inline constexpr size_t objects_per_task = 256;

/// An object with a mesh, where it is at this moment.
struct PlacedObject : Placement {
    const Object* object = nullptr;
    size_t index = 0;  ///< Among the scene's objects. Those that features add come after them.
    std::shared_ptr<const Mesh> mesh{};
};

/// Whether any of a box, in object space, may lie within the frustum.
bool may_be_seen(const Bounds& bounds, const Mat4f& object_to_clip);

/// The objects that a view sees, in the order in which they are drawn: by queue, then opaque ones front to back and
/// others back to front, by the centre of their bounds. Ties keep the scene's order.
std::vector<const PlacedObject*> visible_objects(std::span<const PlacedObject> objects, const CameraView& view,
                                                 uint32_t layers);

}  // namespace tessera
