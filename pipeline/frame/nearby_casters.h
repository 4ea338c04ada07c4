#pragma once

#include "pipeline/lowering/visibility.h"

namespace tessera {

/// The casters' unculled triangles that lie close to a lamp, where a shadow view's near plane might cut them off.
class NearbyCasters {
public:
    /// Gathers at least all that lie within `reach` of `lamp`.
    NearbyCasters(std::span<const PlacedObject* const> casters, Vec3f lamp, float reach);

    /// The least depth of any of them within a square view from the lamp, which is `slope` wide to each side at a
    /// depth of 1. It is infinite if the view holds none.
    float least_depth(const Mat4f& world_to_view, float slope) const;
    /// Whether a caster may be close that it could not look into, such as one whose shader moves its vertices.
    bool has_unknown_shapes() const { return has_unknown_shapes_; }

private:
    void gather(const PlacedObject& caster, Vec3f lamp, const Bounds& around_lamp);

    std::vector<std::array<Vec3f, 3>> triangles_;
    bool has_unknown_shapes_ = false;
};

}  // namespace tessera
