#include <algorithm>
#include <cmath>

#include <tessera/pipeline/lens.h>

#include "core/parallel/float_environment.h"

namespace tessera {

// Lengyel, "Oblique View Frustum Depth Projection and Clipping" (2005). Clip z is the height above the near plane, so
// the plane's equation becomes the matrix's third row. It is scaled so that the farthest corner keeps the depth 1.
Mat4f with_near_plane(const Mat4f& projection, Vec3f point, Vec3f normal) {
    const DefaultFloatEnvironment environment;
    const Mat4f from_clip = inverse(projection);
    normal = normalize(normal);
    Vec4f plane{normal, -dot(normal, point)};

    // All rays start from this point. For an orthographic camera it is a direction, infinitely far behind.
    const Vec4f viewer = normalize(-from_clip.column[2]);
    const float height = dot(plane, viewer);
    if (!(std::abs(height) > 1e-6f)) return projection;
    if (height > 0) plane = -plane;

    float farthest = 0;
    for (const Vec2f corner : {Vec2f{-1, -1}, {1, -1}, {-1, 1}, {1, 1}})
        farthest = std::max(farthest, dot(plane, from_clip * Vec4f{corner, 1, 1}));
    Mat4f oblique = projection;
    for (int c = 0; c < 4; ++c) oblique.column[c].z = farthest > 0 ? plane[c] / farthest : plane[c];
    return oblique;
}

Mat4f reflection(Vec3f point, Vec3f normal) {
    const DefaultFloatEnvironment environment;
    normal = normalize(normal);
    Mat4f matrix;
    for (int c = 0; c < 3; ++c) matrix.column[c] -= Vec4f{normal * (2 * normal[c]), 0};
    matrix.column[3] = {normal * (2 * dot(normal, point)), 1};
    return matrix;
}

}  // namespace tessera
