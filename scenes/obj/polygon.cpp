// Ear clipping (Meisters, "Polygons Have Ears", 1975).
#include "scenes/obj/polygon.h"

#include <algorithm>
#include <numeric>

namespace tessera {

using Vec3d = Vector<double, 3>;

Vec3d polygon_normal(std::span<const Vec3f> corners) {
    Vec3d normal;
    for (size_t i = 2; i < corners.size(); ++i)
        normal += cross(Vec3d(corners[i - 1]) - corners[0], Vec3d(corners[i]) - corners[0]);
    return normal;
}

std::vector<std::array<size_t, 3>> triangulate(std::span<const Vec3f> corners) {
    const Vec3d normal = polygon_normal(corners);
    // Positive where the way from a through b to c turns as the polygon does.
    const auto turn = [&](size_t a, size_t b, size_t c) {
        return dot(cross(Vec3d(corners[b]) - corners[a], Vec3d(corners[c]) - corners[b]), normal);
    };
    std::vector<size_t> ring(corners.size());
    std::iota(ring.begin(), ring.end(), 0);
    const auto is_ear = [&](size_t a, size_t b, size_t c) {
        return turn(a, b, c) > 0 && std::ranges::none_of(ring, [&](size_t other) {
                   // Where a polygon touches itself, as at the cut to a hole, a corner is there twice.
                   const bool is_own =
                       corners[other] == corners[a] || corners[other] == corners[b] || corners[other] == corners[c];
                   return !is_own && turn(a, b, other) >= 0 && turn(b, c, other) >= 0 && turn(c, a, other) >= 0;
               });
    };

    std::vector<std::array<size_t, 3>> triangles;
    for (size_t at = 1, tried = 0; ring.size() >= 3;) {
        at %= ring.size();
        const size_t a = ring[(at + ring.size() - 1) % ring.size()], b = ring[at], c = ring[(at + 1) % ring.size()];
        // A polygon that crosses itself or has no area may have no ear, and then any corner will do.
        if (ring.size() == 3 || tried == ring.size() || is_ear(a, b, c)) {
            triangles.push_back({a, b, c});
            ring.erase(ring.begin() + static_cast<ptrdiff_t>(at));
            tried = 0;
        } else {
            ++at;
            ++tried;
        }
    }
    return triangles;
}

}  // namespace tessera
