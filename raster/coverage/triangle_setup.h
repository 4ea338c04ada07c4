// Triangle set-up: what is worked out once for a triangle, before any of its pixels. That is which way it faces, its
// three edges, its bounding box, and how depth and the corners' weights change across the screen. Each lane holds a
// triangle of its own. Positions are whole numbers, so products of their differences are exact in double.
#pragma once

#include <cassert>

#include "core/pixels/depth_rounding.h"
#include "core/simd/wide_double.h"
#include "raster/coverage/rasterizer.h"

namespace tessera {
inline namespace TESSERA_ISA {

/// A sample is inside an edge if a (x - from.x) + b (y - from.y) is positive, or zero on a top or left edge (Pineda, "A
/// Parallel Algorithm for Polygon Rasterization", 1988).
struct Edge {
    Int a, b;
    Int2 from;

    /// The signs are chosen so that the inside is positive for either winding.
    TESSERA_INLINE static Edge between(const Int2& from, const Int2& to, const Mask& counter_clockwise) {
        const Int a = from.y - to.y, b = to.x - from.x;
        return {select(counter_clockwise, -a, a), select(counter_clockwise, -b, b), from};
    }

    TESSERA_INLINE Mask is_top_or_left() const { return a > 0 || (a == 0 && b > 0); }
};

/// The same rule for a point's square. `offset` is from its centre to a sample.
TESSERA_INLINE Mask is_in_point(const Int2& offset, const Int& radius) {
    return offset.x >= -radius && offset.x < radius && offset.y >= -radius && offset.y < radius;
}

/// A DepthPlane in each lane.
struct DepthPlanes {
    Double at_origin, along_x, along_y;

    TESSERA_INLINE std::array<DepthPlane, lane_count> each() const {
        double numbers[3][lane_count];
        at_origin.store(numbers[0]);
        along_x.store(numbers[1]);
        along_y.store(numbers[2]);
        std::array<DepthPlane, lane_count> planes;
        for (int lane = 0; lane < lane_count; ++lane)
            planes[lane] = {numbers[0][lane], numbers[1][lane], numbers[2][lane]};
        return planes;
    }
};

/// Up to 16 triangles. Lanes past the last one repeat the first, so every lane holds valid numbers.
class TriangleSetup {
public:
    /// `setups` has room for 16. This writes their corners, and `describe` the rest once a pixel is known to need it.
    TESSERA_INLINE TriangleSetup(const PreparedDraw& draw, std::span<const Picked> triangles, PrimitiveSetup* setups)
        : TriangleSetup(draw, triangles.size(), load_corners(triangles, setups)) {}

    /// From this corner to the next.
    TESSERA_INLINE Edge edge(int index) const {
        return Edge::between(corners[index], corners[(index + 1) % 3], counter_clockwise_);
    }

    /// How the weights of corners 1 and 2 change with each fixed-point step.
    struct Weights {
        Double x_of_1, y_of_1, x_of_2, y_of_2;
    };

    /// A corner's weight at a point is the area that the point spans with the opposite edge, over the whole area.
    TESSERA_INLINE Weights weights() const {
        const Int2 u = corners[1] - corners[0], v = corners[2] - corners[0];
        return {Double(v.y) * inverse_area_, Double(-v.x) * inverse_area_, Double(-u.y) * inverse_area_,
                Double(u.x) * inverse_area_};
    }

    TESSERA_INLINE DepthPlanes depth_planes(const PreparedDraw& draw, const Weights& weights) const {
        // Depth is corner 0's, plus each other corner's weight times its rise. So its slopes follow from the weights'.
        const Double z(z_[0]), rise_1 = Double(z_[1]) - z, rise_2 = Double(z_[2]) - z;
        const Double slope_x = weights.x_of_1 * rise_1 + weights.x_of_2 * rise_2,
                     slope_y = weights.y_of_1 * rise_1 + weights.y_of_2 * rise_2;
        // Follow the plane from corner 0 back to the target's origin, and scale its slopes to whole pixels.
        DepthPlanes planes{z - slope_x * Double(corners[0].x) - slope_y * Double(corners[0].y), slope_x * one_pixel,
                           slope_y * one_pixel};
        if (draw.state->depth_bias != DepthBias{}) planes.at_origin = planes.at_origin + bias(draw, planes);
        return planes;
    }

    /// As in Direct3D and Vulkan: the constant counts the format's steps, for floats at the triangle's greatest depth.
    TESSERA_INLINE Double bias(const PreparedDraw& draw, const DepthPlanes& planes) const {
        constexpr uint32_t exponent_bits = 0x7f80'0000;
        constexpr double step_at_one = 0x1p-23;
        const DepthBias& amount = draw.state->depth_bias;
        const Float power_of_two_below = as_float(as_uint(max(max(z_[0], z_[1]), z_[2])) & exponent_bits);
        const Double steepest =
            max(max(planes.along_x, 0.0 - planes.along_x), max(planes.along_y, 0.0 - planes.along_y));
        if (is_fixed_point_depth(draw.depth_format))
            return steepest * amount.slope + amount.constant / double{depth_steps(draw.depth_format)};
        return steepest * amount.slope + Double(power_of_two_below) * (amount.constant * step_at_one);
    }

    /// Writes the rest of what shading needs to know.
    TESSERA_INLINE void describe(const PreparedDraw& draw, const Weights& weights, const DepthPlanes& depth,
                                 std::span<const Picked> triangles, PrimitiveSetup* setups) const {
        scatter_four(
            {weights.x_of_1.rounded(), weights.y_of_1.rounded(), weights.x_of_2.rounded(), weights.y_of_2.rounded()},
            [&](int lane) { return &setups[lane].weight_gradients; });
        // One store fills `id` and the three members after it. The true ids then replace the zeros.
        scatter_four({0, reinterpret<Float>(front_facing), z_[1] - z_[0], z_[2] - z_[0]},
                     [&](int lane) { return &setups[lane].id; });
        for (size_t lane = 0; lane < triangles.size(); ++lane)
            setups[lane].id = static_cast<int32_t>(triangles[lane].primitive->id);
        if (!draw.tests_late) return;
        const auto planes = depth.each();
        for (int lane = 0; lane < lane_count; ++lane) setups[lane].depth = planes[lane];
    }

    std::array<Int2, 3> corners;
    Mask front_facing;
    Mask drawn;  ///< It has an area, and is not culled.

private:
    TESSERA_INLINE static std::array<Vec4, 3> load_corners(std::span<const Picked> triangles, PrimitiveSetup* setups) {
        assert(!triangles.empty() && triangles.size() <= lane_count);
        PrimitiveSetup* setup = setups;
        for (const Picked triangle : triangles)
            (setup++)->corners = {triangle.corner(0), triangle.corner(1), triangle.corner(2)};
        for (; setup != setups + lane_count; ++setup) setup->corners = setups->corners;
        // A ScreenVertex is four words, so one gather brings a corner of all the triangles into lanes.
        const auto corner = [&](int c) { return gather_four([&](int lane) { return setups[lane].corners[c]; }); };
        return {corner(0), corner(1), corner(2)};
    }

    /// A ScreenVertex's x and y are integers, which were gathered as if they were floats.
    TESSERA_INLINE static Int2 place_of(const Vec4& vertex) {
        return {reinterpret<Int>(vertex.x), reinterpret<Int>(vertex.y)};
    }

    TESSERA_INLINE TriangleSetup(const PreparedDraw& draw, size_t count, const std::array<Vec4, 3>& vertices)
        : corners{place_of(vertices[0]), place_of(vertices[1]), place_of(vertices[2])},
          z_{vertices[0].z, vertices[1].z, vertices[2].z} {
        const Int2 u = corners[1] - corners[0], v = corners[2] - corners[0];
        // The cross product of two sides is twice the signed area. Rounding it keeps its sign, and whether it is zero.
        const Double exact_area = Double(u.x) * Double(v.y) - Double(v.x) * Double(u.y);
        const Float twice_area = exact_area.rounded();
        counter_clockwise_ = twice_area < 0;  // Since y runs down.
        front_facing = draw.state->front_face == FrontFace::ccw ? counter_clockwise_ : !counter_clockwise_;
        const Cull cull = draw.state->cull;
        drawn = lane_index() < count && twice_area != 0 &&
                (cull == Cull::none   ? Mask(true)
                 : cull == Cull::back ? front_facing
                                      : !front_facing);
        // A triangle without area is not drawn. It divides by 1, which keeps its lane finite.
        inverse_area_ = 1.0 / (exact_area + Double(select(twice_area == 0, 1, 0)));
    }

    std::array<Float, 3> z_;
    Mask counter_clockwise_;
    Double inverse_area_;
};

/// The part of the bounds that each triangle may cover, in whole 2x2 quads. One that is not drawn has none.
struct QuadBox {
    Int left, top;
    Int columns, rows;
    Int extent;  ///< The longer side of the whole triangle's box, in fixed point.

    TESSERA_INLINE QuadBox(const TriangleSetup& setup, const Rect& bounds, int samples) {
        const auto& [a, b, c] = setup.corners;
        const PixelReach reach(3, samples);
        const Int2 least = min(min(a, b), c), greatest = max(max(a, b), c);
        // Quads start at even pixels.
        left = max(reach.first(least.x), bounds.x) & -2;
        top = max(reach.first(least.y), bounds.y) & -2;
        const auto quads = [&](const Int& first, const Int& end) {
            return select(setup.drawn, max((end - first + 1) >> 1, 0), 0);
        };
        columns = quads(left, min(reach.end(greatest.x), bounds.right()));
        rows = quads(top, min(reach.end(greatest.y), bounds.bottom()));
        extent = max(greatest.x - least.x, greatest.y - least.y);
        assert(all(extent < 1 << position_difference_bits));  // Clipping to the guard band has seen to that.
    }
};

}  // namespace TESSERA_ISA
}  // namespace tessera
