// Models that lie far from their origin, such as scans in a map's grid. Their files hold doubles.
#pragma once

#include <tessera/scenes/model.h>

namespace tessera {

using Vec3d = Vector<double, 3>;

/// An axis-aligned box, which starts empty.
struct ExactBounds {
    Vec3d low{HUGE_VAL}, high{-HUGE_VAL};

    void add(const Vec3d& point) {
        for (int axis = 0; axis < 3; ++axis) {
            low[axis] = std::min(low[axis], point[axis]);
            high[axis] = std::max(high[axis], point[axis]);
        }
    }

    double size() const { return length(high - low); }

    /// Its middle, if floats would be coarse enough there to show.
    std::optional<Vec3d> far_origin() const {
        constexpr double far_in_sizes = 128;
        const Vec3d middle = (low + high) * 0.5;
        return size() > 0 && length(middle) > size() * far_in_sizes ? std::optional(middle) : std::nullopt;
    }
};

/// Makes one more object the parent of a model that has been moved by minus `place`, and so puts it back.
inline void hang_from(Model& model, const Vec3d& place) {
    model.far_origin = {model.objects.size(), place};
    for (Object& object : model.objects) object.parent = object.parent.value_or(model.far_origin->object);
    model.objects.push_back({.position = Vec3f(place)});
}

}  // namespace tessera
