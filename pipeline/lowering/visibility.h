#pragma once

#include <tessera/pipeline/feature.h>

#include "pipeline/lowering/placement.h"

namespace tessera {

inline constexpr size_t objects_per_task = 256;

/// How one material of an object is drawn, if that is more than one whole mesh with one material.
struct Portion {
    std::shared_ptr<const Material> material{};
    Bounds bounds{};  ///< Of the whole object, so that its portions keep their order.
    Topology topology = Topology::triangles;
    DrawRange range{};
    bool has_known_shape = true;  ///< False if only the shader or the running frame knows where its vertices are.
    std::shared_ptr<Buffer> transforms{};  ///< Of its instances.
    size_t submesh = 0;
    bool is_repeat = false;  ///< An earlier material has drawn the same submesh.
};

/// An object with one of its materials, where it is at this moment.
struct PlacedObject : Placement {
    /// `own_mesh` was made for this moment, and stands in for the object's.
    PlacedObject(const Placement& placement, const Object& of, size_t index_, std::shared_ptr<const Mesh> own_mesh = {})
        : Placement(placement),
          object(&of),
          material(of.material.get()),
          mesh(own_mesh ? own_mesh.get() : of.mesh.get()),
          layer(of.layer),
          needs_own_draw(!of.properties.empty()),
          is_anonymous(of.name.empty() && !of.parent && of.place.empty()),
          may_leave_bounds(material != nullptr && material->shader && material->shader->moves_vertices),
          keeps_to_bounds(of.frustum_culling && !may_leave_bounds),
          index(index_),
          own_mesh_(std::move(own_mesh)) {}

    void set_portion(const Portion& own);

    const std::shared_ptr<const Mesh>& shared_mesh() const { return own_mesh_ ? own_mesh_ : object->mesh; }
    const std::shared_ptr<const Material>& shared_material() const {
        return portion ? portion->material : object->material;
    }
    const Bounds& bounds() const { return portion ? portion->bounds : mesh->bounds(); }
    bool repeats_submesh() const { return portion && portion->is_repeat; }

    const Object* object;
    // What most draws need of the object, which is large, and so slow to visit in the order of drawing.
    const Material* material;
    const Mesh* mesh;  ///< Null for procedural geometry.
    int layer;
    bool needs_own_draw;  ///< It has properties or a portion, so that no other object's draw will do for it.
    bool is_anonymous;
    bool may_leave_bounds;  ///< Whether a shader or a buffer may put its vertices anywhere.
    bool keeps_to_bounds;   ///< Whether it can be culled by them.

    size_t index;  ///< Among the scene's objects. Those that features add come after them.
    std::shared_ptr<const Portion> portion{};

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
