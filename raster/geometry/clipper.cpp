// Clipping in homogeneous coordinates (Blinn and Newell, 1978), one plane at a time (Sutherland and Hodgman, 1974).
#include "raster/geometry/clipper.h"

#include <cmath>
#include <utility>

#include "raster/geometry/projection.h"

namespace tessera {
namespace {

using Vec3d = Vector<double, 3>;
using Vec4d = Vector<double, 4>;

/// A point of the original primitive.
struct ClipPoint {
    Vec4d position;
    Vec3d weights;  ///< Of the original corners.
};

class Polygon {
public:
    static constexpr int capacity = most_pieces + 2;

    /// A convex polygon gains at most one corner for each plane. It would take all six planes of the guard band and all
    /// eight distances, or else rounding, to ask for more.
    void add(const ClipPoint& point) {
        if (size_ < capacity) points_[size_++] = point;
    }
    int size() const { return size_; }
    const ClipPoint& operator[](int index) const { return points_[index]; }

private:
    std::array<ClipPoint, capacity> points_;
    int size_ = 0;
};

/// Always from the inside point outwards, so that two triangles cut their shared edge at the very same point.
ClipPoint crossing(const ClipPoint& inside, double depth_inside, const ClipPoint& outside, double depth_outside) {
    const double t = depth_inside / (depth_inside - depth_outside);
    return {inside.position + (outside.position - inside.position) * t,
            inside.weights + (outside.weights - inside.weights) * t};
}

/// Keeps the part in which `depth_of(point)` is not negative. `closed` is false for a line, which has no edge from its
/// last point back to its first.
template <class DepthOf>
void clip(Polygon& polygon, bool closed, DepthOf depth_of) {
    std::array<double, Polygon::capacity> depths;
    const int size = polygon.size();
    for (int i = 0; i < size; ++i) depths[i] = depth_of(polygon[i]);
    if (std::all_of(depths.begin(), depths.begin() + size, [](double depth) { return depth >= 0; })) return;

    const Polygon whole = std::exchange(polygon, {});
    for (int from = 0; from < size; ++from) {
        const int to = (from + 1) % size;
        const bool from_inside = depths[from] >= 0, to_inside = depths[to] >= 0;
        if (from_inside) polygon.add(whole[from]);
        if (from_inside == to_inside || (!closed && from > 0)) continue;
        const int inside = from_inside ? from : to, outside = from_inside ? to : from;
        polygon.add(crossing(whole[inside], depths[inside], whole[outside], depths[outside]));
    }
}

/// One varying at each corner. Infinity counts as the largest float, so that it can be interpolated.
Vec3d distances_at(std::span<const ClipCorner> corners, const float* vertices, int varying) {
    constexpr float largest = std::numeric_limits<float>::max();
    Vec3d distances;
    for (size_t c = 0; c < 3; ++c) {
        const float* vertex = vertices + corners[std::min(c, corners.size() - 1)].vertex;
        distances[static_cast<int>(c)] = std::clamp(vertex[ScreenVertex::floats + varying], -largest, largest);
    }
    return distances;
}

bool is_dropped_by_distances(const Distances& distances, std::span<const ClipCorner> corners, const float* vertices) {
    for (size_t index = 0; index < distances.count; ++index) {
        const auto [a, b, c] = distances_at(corners, vertices, distances.varyings[index]);
        if ((a < 0 && b < 0 && c < 0) || (index < distances.clip_count && std::isnan(a + b + c))) return true;
    }
    return false;
}

bool certainly_unseen(std::span<const ClipCorner> corners, bool clamps_depth) {
    unsigned outside_for_all = ~0U;
    for (const ClipCorner& corner : corners) {
        const auto [x, y, z, w] = corner.position;
        if (!std::isfinite(x) || !std::isfinite(y) || !std::isfinite(z) || !std::isfinite(w)) return true;
        const bool outside[] = {x<-w, x> w, y<-w, y> w, !clamps_depth && z < 0, !clamps_depth && z > w};
        unsigned planes = 0;
        for (const bool beyond : outside) planes = planes << 1 | (beyond ? 1 : 0);
        outside_for_all &= planes;
    }
    return outside_for_all != 0;
}

void interpolate_varyings(const PreparedDraw& draw, std::span<const ClipCorner> corners, const ClipPoint& point,
                          const float* vertices, float* varyings) {
    const ProgramInterface& shader = draw.interface();
    for (int v = 0; v < draw.varying_count; ++v) {
        const auto at_corner = [&](size_t c) { return vertices + corners[c].vertex + ScreenVertex::floats + v; };
        if (shader.flat_varyings[v]) {
            std::memcpy(varyings + v, at_corner(shader.flat_from_last_vertex ? corners.size() - 1 : 0), sizeof(float));
            continue;
        }
        // What is linear on the screen is linear in clip space once it is multiplied by w.
        const bool screen_linear = shader.screen_linear_varyings[v];
        double value = *at_corner(0);
        for (size_t c = 1; c < corners.size(); ++c) {
            const double weight =
                point.weights[static_cast<int>(c)] * (screen_linear ? corners[c].position.w / point.position.w : 1);
            value += weight * (static_cast<double>(*at_corner(c)) - *at_corner(0));
        }
        varyings[v] = static_cast<float>(value);
    }
}

}  // namespace

int clip_primitive(const PreparedDraw& draw, std::span<const ClipCorner> corners, ScratchArray<float>& vertices) {
    if (corners.size() == 1 || certainly_unseen(corners, draw.state->depth_clamp)) return 0;
    if (is_dropped_by_distances(draw.distances, corners, vertices.data())) return 0;

    Polygon polygon;
    for (const ClipCorner& corner : corners) {
        ClipPoint point{corner.position, {}};
        point.weights[polygon.size()] = 1;
        polygon.add(point);
    }
    const bool closed = corners.size() == 3;
    for (const int varying : draw.distances.clipping()) {
        const Vec3d at_corners = distances_at(corners, vertices.data(), varying);
        clip(polygon, closed, [&](const ClipPoint& point) { return dot(at_corners, point.weights); });
    }
    const Projection projection(draw.viewport, draw.state->depth_clamp);
    const Vec2f guard = projection.guard();
    const Vec4d planes[] = {{0, 0, 1, 0},        {0, 0, -1, 1},      {1, 0, 0, guard.x},
                            {-1, 0, 0, guard.x}, {0, 1, 0, guard.y}, {0, -1, 0, guard.y}};
    for (const Vec4d& plane : std::span(planes).subspan(draw.state->depth_clamp ? 2 : 0))
        clip(polygon, closed, [&](const ClipPoint& point) { return dot(plane, point.position); });
    if (polygon.size() < static_cast<int>(corners.size())) return 0;

    std::array<Vec4f, lane_count> positions;
    for (int lane = 0; lane < lane_count; ++lane) {
        Vec4f& position = positions[lane] = polygon[std::min(lane, polygon.size() - 1)].position;
        // Only a primitive through the eye itself gets here, and that is seen edge on.
        if (!(position.w > 0)) return 0;
        if (!draw.state->depth_clamp) position.z = std::clamp(position.z, 0.0f, position.w);
        if (!std::isfinite(position.z / position.w)) return 0;
    }
    // The new corners are projected by the same code as all others.
    std::array<ScreenVertex, lane_count> projected;
    scatter_four(projection.to_screen(gather_four([&](int lane) { return &positions[lane]; })),
                 [&](int lane) { return &projected[lane]; });

    for (int i = 0; i < polygon.size(); ++i) {
        float* vertex = vertices.append(draw.vertex_size);
        write(vertex, projected[i]);
        interpolate_varyings(draw, corners, polygon[i], vertices.data(), vertex + ScreenVertex::floats);
    }
    return polygon.size();
}

}  // namespace tessera
