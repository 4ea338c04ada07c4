#pragma once

#include <tessera/pipeline/feature.h>

namespace tessera {

/// An object with a mesh, where it is at this moment.
struct PlacedObject {
    const Object* object;
    size_t index;  ///< Among the scene's objects. Those that features add come after them.
    std::shared_ptr<const Mesh> mesh;
    Mat4f to_world;
};

/// Whether any of a box, in object space, may lie within the frustum.
bool may_be_seen(const Bounds& bounds, const Mat4f& object_to_clip);

/// The objects that a view sees, in the order in which they are drawn: by queue, then opaque ones front to back and
/// others back to front, by the centre of their bounds. Ties keep the scene's order.
std::vector<const PlacedObject*> visible_objects(std::span<const PlacedObject> objects, const CameraView& view,
                                                 uint32_t layers);

}  // namespace tessera
