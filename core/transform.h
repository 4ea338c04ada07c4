// Transforms and bounds. The world is right-handed with +y up, a camera looks down its -z, clip space has z in 0..w,
// and angles are in degrees.
#pragma once

#include <limits>

#include <tessera/core/export.h>
#include <tessera/core/vector.h>

namespace tessera {

struct Quaternion {
    float x = 0, y = 0, z = 0, w = 1;
};

/// Turns about z, then x, then y.
TESSERA_API Quaternion euler_rotation(Vec3f degrees);

/// Scales, then rotates, then moves.
struct Transform {
    Vec3f position{0, 0, 0};
    Quaternion rotation{};
    Vec3f scale{1, 1, 1};

    TESSERA_API Mat4f matrix() const;
};

/// The local-to-world matrix of something at `eye` whose -z points at `target`.
/// When it looks along `up`, -z stands in for that, so that a view from above has -z at the top.
/// Throws if `eye` and `target` are the same point.
TESSERA_API Mat4f look_at(Vec3f eye, Vec3f target, Vec3f up = {0, 1, 0});

/// `fov` is vertical. `far` may be infinite.
TESSERA_API Mat4f perspective(float fov, float aspect, float near, float far);
TESSERA_API Mat4f orthographic(float half_height, float aspect, float near, float far);

/// A singular matrix gives infinities or NaN.
TESSERA_API Mat4f inverse(const Mat4f& m);

/// Whether the matrix turns a right hand into a left one.
TESSERA_API bool is_mirroring(const Mat4f& m);

/// Takes normals where `m` takes points, up to a positive scale. Unlike the inverse transpose, it exists for a
/// matrix that flattens.
TESSERA_API Mat4f normal_matrix(const Mat4f& m);

/// An axis-aligned box, which starts empty.
struct Bounds {
    Vec3f low{std::numeric_limits<float>::infinity()};
    Vec3f high{-std::numeric_limits<float>::infinity()};

    bool empty() const { return !(low.x <= high.x && low.y <= high.y && low.z <= high.z); }
    Vec3f center() const { return (low + high) * 0.5f; }
    /// Bit 0 of `index` chooses the high x, bit 1 the high y and bit 2 the high z.
    Vec3f corner(int index) const {
        return {(index & 1) != 0 ? high.x : low.x, (index & 2) != 0 ? high.y : low.y,
                (index & 4) != 0 ? high.z : low.z};
    }
    /// NaN is passed over.
    void add(Vec3f point) {
        for (int axis = 0; axis < 3; ++axis) {
            if (point[axis] < low[axis]) low[axis] = point[axis];
            if (point[axis] > high[axis]) high[axis] = point[axis];
        }
    }
};

}  // namespace tessera
