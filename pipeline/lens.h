// What engines do to a camera's matrices: reversing depth, tilting the near plane, and mirroring.
#pragma once

#include <tessera/core/transform.h>

namespace tessera {

/// What shaders are told is the distance of an infinite far plane. Its square still fits a float.
inline constexpr float infinite_far = 1e12f;

/// Swaps the depths 0 and 1 of a matrix that leads to clip space. Doing so again swaps them back.
inline Mat4f with_reversed_depth(Mat4f to_clip) {
    for (Vec4f& column : to_clip.column) column.z = column.w - column.z;
    return to_clip;
}

/// Moves a projection's near plane onto a plane of view space, so that all on the viewer's side of that is clipped.
/// The far plane tilts too, and still encloses all that it did. A plane that is seen edge-on changes nothing.
TESSERA_API Mat4f with_near_plane(const Mat4f& projection, Vec3f point, Vec3f normal);

/// Takes each point to its mirror image.
TESSERA_API Mat4f reflection(Vec3f point, Vec3f normal);

}  // namespace tessera
