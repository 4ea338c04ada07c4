// Ear clipping (Meisters, "Polygons Have Ears", 1975).
#include "scenes/models/obj/polygon.h"

#include <algorithm>
#include <utility>

#include "scenes/models/far_origin.h"

namespace tessera {
namespace {

/// A corner of what is left of a polygon.
struct Link {
    size_t previous = 0, next = 0;
    bool may_be_ear = true;  // One that is none stays so until a neighbour goes.
};

}  // namespace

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

    // A corner that repeats the last could never be an ear, and is left out.
    std::vector<size_t> kept;
    for (size_t i = 0; i < corners.size(); ++i) {
        if (corners[i] != corners[(i + corners.size() - 1) % corners.size()]) kept.push_back(i);
    }
    const size_t count = kept.size();
    if (count <= 3) return {count == 3 ? std::array{kept[0], kept[1], kept[2]} : std::array<size_t, 3>{0, 1, 2}};

    std::vector<Link> ring(corners.size());
    std::vector<size_t> dents;  // If any corner lies within a would-be ear, one of these does.
    for (size_t i = 0; i < count; ++i) {
        const Link& link = ring[kept[i]] = {kept[(i + count - 1) % count], kept[(i + 1) % count]};
        if (!(turn(link.previous, kept[i], link.next) > 0)) dents.push_back(kept[i]);
    }
    const auto is_ear = [&](size_t a, size_t b, size_t c) {
        return turn(a, b, c) > 0 && std::ranges::none_of(dents, [&](size_t other) {
                   // Where a polygon touches itself, as at the cut to a hole, a corner is there twice.
                   return turn(c, a, other) >= 0 && turn(a, b, other) >= 0 && turn(b, c, other) >= 0 &&
                          corners[other] != corners[a] && corners[other] != corners[b] && corners[other] != corners[c];
               });
    };

    std::vector<std::array<size_t, 3>> triangles;
    for (size_t b = kept[1], left = count, tried = 0; left >= 3; b = ring[b].next) {
        const size_t a = ring[b].previous, c = ring[b].next;
        // A polygon that crosses itself or has no area may have no ear, and then any corner will do.
        const bool is_forced = left == 3 || tried++ == left;
        if (is_forced || (std::exchange(ring[b].may_be_ear, false) && is_ear(a, b, c))) {
            triangles.push_back({a, b, c});
            ring[a] = {ring[a].previous, c};
            ring[c] = {a, ring[c].next};
            std::erase(dents, b);
            --left;
            tried = 0;
        }
    }
    return triangles;
}

}  // namespace tessera
