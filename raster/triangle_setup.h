// Triangle set-up, for 16 triangles at once: facing, the edges, and how depth and the corners' weights change.
#pragma once

#include "core/wide_double.h"
#include "raster/rasterizer.h"

namespace tessera {
inline namespace TESSERA_ISA {

/// Where an edge crosses each row of pixels.
///
/// A sample is inside if the edge function a (x - x0) + b (y - y0) is positive, or zero on a top or left edge (Pineda,
/// "A Parallel Algorithm for Polygon Rasterization", 1988). That function is a whole number below 2^48. Moved by one
/// half for the tie rule, it is zero at no sample, and double's rounding errors add up to less than that half. So
/// solving it for x tells exactly which samples of a row are inside.
class Edge {
public:
    Edge() = default;

    /// `side` is 1 if the triangle lies to the edge's right, as seen on the image, and else -1.
    TESSERA_INLINE Edge(const Int2& from, const Int2& to, const Float& side) {
        const Float a = to_float(from.y - to.y) * side, b = to_float(to.x - from.x) * side;
        const Float tie = select(a > 0 || (a == 0 && b > 0), 0.5f, -0.5f);
        // A level edge is tilted by too little to matter, and then crosses each row far to one side or the other.
        const Double inverse_a = 1.0 / Double(select(a == 0, 0x1p-30f, a));
        is_left = a >= 0;
        slope_ = Double(-b) * inverse_a;
        at_top_ = (Double(from.x) - Double(tie) * inverse_a - Double(from.y) * slope_) * (1.0 / one_pixel);
    }

    /// The first pixel whose sample lies right of the edge. `y` is the sample's, and `x_offset` its place in its pixel.
    TESSERA_INLINE Int crossing(const Double& y, double x_offset) const {
        return min(max(at_top_ + slope_ * y + (1 - x_offset), 0.0), max_image_size).truncated();
    }

    Mask is_left;

private:
    Double at_top_, slope_;  ///< In pixels.
};

/// Lanes past the last triangle repeat it.
class TriangleSetup {
public:
    TESSERA_INLINE TriangleSetup(const PreparedDraw& draw, std::span<const Picked> triangles) {
        const Picked* lanes[lane_count];
        for (size_t lane = 0; lane < lane_count; ++lane) lanes[lane] = &triangles[std::min(lane, triangles.size() - 1)];
        unroll<3>([&](int c) {
            const Vec4 corner = gather_four([&](int lane) { return lanes[lane]->corner(c); });
            corners[c] = {reinterpret<Int>(corner.x), reinterpret<Int>(corner.y)};
            z_[c] = corner.z;
        });
        const Int2 u = corners[1] - corners[0], v = corners[2] - corners[0];
        const Double exact_area = Double(u.x) * Double(v.y) - Double(v.x) * Double(u.y);
        const Float twice_area = exact_area.rounded();
        const Mask counter_clockwise = twice_area < 0;  // Since y runs down.
        front_facing_ = draw.state->front_face == FrontFace::ccw ? counter_clockwise : !counter_clockwise;
        const Cull cull = draw.state->cull;
        drawn = lane_index() < triangles.size() && twice_area != 0 &&
                (cull == Cull::none   ? Mask(true)
                 : cull == Cull::back ? front_facing_
                                      : !front_facing_);
        inverse_area_ = 1.0 / (exact_area + Double(select(twice_area == 0, 1, 0)));
        for (int c = 0; c < 3; ++c) edges[c] = Edge(corners[c], corners[(c + 1) % 3], select(counter_clockwise, -1, 1));
    }

    /// Writes what shading needs to know, for each of the triangles.
    TESSERA_INLINE void describe(const PreparedDraw& draw, std::span<const Picked> triangles,
                                 PrimitiveSetup* setups) const {
        const Int2 u = corners[1] - corners[0], v = corners[2] - corners[0];
        const Double weight_1_x = Double(v.y) * inverse_area_, weight_1_y = Double(-v.x) * inverse_area_;
        const Double weight_2_x = Double(-u.y) * inverse_area_, weight_2_y = Double(u.x) * inverse_area_;
        scatter_four({weight_1_x.rounded(), weight_1_y.rounded(), weight_2_x.rounded(), weight_2_y.rounded()},
                     [&](int lane) { return &setups[lane].weight_gradients; });
        scatter_four({0, reinterpret<Float>(front_facing_), z_[1] - z_[0], z_[2] - z_[0]},
                     [&](int lane) { return &setups[lane].id; });

        const Double z(z_[0]), rise_1 = Double(z_[1]) - z, rise_2 = Double(z_[2]) - z;
        const Double slope_x = weight_1_x * rise_1 + weight_2_x * rise_2,
                     slope_y = weight_1_y * rise_1 + weight_2_y * rise_2;
        const Double along_x = slope_x * one_pixel, along_y = slope_y * one_pixel;
        Double at_origin = z - slope_x * Double(corners[0].x) - slope_y * Double(corners[0].y);
        if (draw.state->depth_bias != DepthBias{})
            at_origin = at_origin + bias(draw.state->depth_bias, along_x, along_y);

        double planes[3][lane_count];
        at_origin.store(planes[0]);
        along_x.store(planes[1]);
        along_y.store(planes[2]);
        for (size_t lane = 0; lane < triangles.size(); ++lane) {
            const Picked triangle = triangles[lane];
            setups[lane].id = static_cast<int32_t>(triangle.primitive->id);
            setups[lane].corners = {triangle.corner(0), triangle.corner(1), triangle.corner(2)};
            setups[lane].depth = {planes[0][lane], planes[1][lane], planes[2][lane]};
        }
    }

    std::array<Int2, 3> corners;
    std::array<Edge, 3> edges;
    Mask drawn;  ///< It has an area, and is not culled.

private:
    TESSERA_INLINE Double bias(const DepthBias& amount, const Double& along_x, const Double& along_y) const {
        const Float power_of_two_below = as_float(as_uint(max(max(z_[0], z_[1]), z_[2])) & 0x7f80'0000);
        const Double steepest = max(max(along_x, 0.0 - along_x), max(along_y, 0.0 - along_y));
        return steepest * amount.slope + Double(power_of_two_below) * (amount.constant * 0x1p-23);
    }

    std::array<Float, 3> z_;
    Mask front_facing_;
    Double inverse_area_;
};

}  // namespace TESSERA_ISA
}  // namespace tessera
