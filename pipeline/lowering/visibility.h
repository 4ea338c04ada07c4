#pragma once

#include <tessera/pipeline/feature.h>

#include "pipeline/lowering/placement.h"

namespace tessera {

inline constexpr size_t objects_per_task = 256;

/// An object with a mesh, where it is at this moment.
struct PlacedObject : Placement {
    /// `own_mesh` was made for this moment, and stands in for the object's.
    PlacedObject(const Placement& placement, const Object& of, size_t index_, std::shared_ptr<const Mesh> own_mesh = {})
        : Placement(placement),
          object(&of),
          material(of.material.get()),
          mesh(own_mesh ? own_mesh.get() : of.mesh.get()),
          layer(of.layer),
          has_properties(!of.properties.empty()),
          is_anonymous(of.name.empty() && !of.parent && of.place.empty()),
          keeps_to_bounds(of.frustum_culling && !(material != nullptr && material->shader->moves_vertices)),
          index(index_),
          own_mesh_(std::move(own_mesh)) {}

    const std::shared_ptr<const Mesh>& shared_mesh() const { return own_mesh_ ? own_mesh_ : object->mesh; }

    const Object* object;
    // What most draws need of the object, which is large, and so slow to visit in the order of drawing.
    const Material* material;
    const Mesh* mesh;
    int layer;
    bool has_properties, is_anonymous;
    bool keeps_to_bounds;  ///< Whether all that is drawn of it lies within its mesh's bounds.

    size_t index;  ///< Among the scene's objects. Those that features add come after them.

private:
    std::shared_ptr<const Mesh> own_mesh_;
};

/// Whether any of a box, in object space, may lie within the frustum.
bool may_be_seen(const Bounds& bounds, const Mat4f& object_to_clip);

/// The objects that a view sees, in the order in which they are drawn: by queue, then opaque ones front to back and
/// others back to front, by the centre of their bounds. Ties keep the scene's order.
std::vector<const PlacedObject*> visible_objects(std::span<const PlacedObject* const> objects, const CameraView& view,
                                                 uint32_t layers);

}  // namespace tessera
