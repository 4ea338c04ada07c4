// Lines follow the diamond-exit rule of OpenGL and Direct3D, and cover all samples of their pixels. A point covers a
// square, by the top-left rule. The edges and corners of a triangle's outline are drawn in the same way.
#include <cstdlib>

#include "raster/coverage/block_emitter.h"
#include "raster/coverage/triangle_setup.h"

namespace tessera {
inline namespace TESSERA_ISA {
namespace {

using Point = Vector<int64_t, 2>;
using Gradient = Vector<double, 2>;

/// What a piece of an outline takes from its triangle.
struct Face {
    bool is_front = true, is_culled = false;
    double depth_bias = 0;
};

Face face_of(const PreparedDraw& draw, const Picked& picked) {
    if (draw.corners < 3) return {};
    std::array<PrimitiveSetup, lane_count> unused;
    const TriangleSetup triangle(draw, {&picked, 1}, unused.data());
    const bool is_front = (sign_bits(triangle.front_facing) & 1) != 0;
    double biases[lane_count];
    triangle.bias(draw, triangle.depth_planes(draw, triangle.weights())).store(biases);
    return {is_front, draw.state->cull == (is_front ? Cull::front : Cull::back), biases[0]};
}

/// Queues the blocks of a line or a point.
class PixelEmitter {
public:
    /// The gradients are how the weights of corners 1 and 2 change with each fixed-point step. `end` is the corner
    /// that stands for both.
    PixelEmitter(const RasterTarget& target, const PreparedDraw& draw, const Picked& picked, const Face& face, int end,
                 Gradient of_1, Gradient of_2)
        : emitter_(target, draw) {
        const auto from = read<ScreenVertex>(picked.corner(0)), to = read<ScreenVertex>(picked.corner(end));
        const Gradient slope = of_1 * (static_cast<double>(to.z) - from.z);
        const DepthPlane depth{from.z - slope.x * from.x - slope.y * from.y + face.depth_bias, slope.x * one_pixel,
                               slope.y * one_pixel};
        owner_ = {static_cast<uint32_t>(target.queue.primitives.size()), face.is_front, depth};
        target.queue.primitives.push_back({.weight_gradients = Vector<double, 4>{of_1.x, of_1.y, of_2.x, of_2.y},
                                           .id = static_cast<int32_t>(picked.primitive->id),
                                           .front_facing = face.is_front ? -1 : 0,
                                           .z_to_corner_1 = to.z - from.z,
                                           .z_to_corner_2 = 0,
                                           .corners = {picked.corner(0), picked.corner(end), picked.corner(end)},
                                           .depth = depth});
    }

    /// Takes the pixels of `area`. `covered(pixels, sample)` says which of a block's have that sample covered.
    template <class Covered>
    void emit(const Rect& area, Covered covered) {
        for (int top = area.y & -block_height; top < area.bottom(); top += block_height) {
            emitter_.reserve(area.width / block_width + 2);
            emitter_.emit_row(owner_, area.x & -block_width, area.right(), top, [&](int sample) {
                return [&, sample](int left) {
                    const Int2 pixel{lane_column() + left, lane_row() + top};
                    return pixel.x >= area.x && pixel.x < area.right() && pixel.y >= area.y &&
                           pixel.y < area.bottom() && covered(pixel, sample);
                };
            });
            emitter_.commit();
        }
    }

private:
    BlockEmitter<true> emitter_;
    Owner owner_;
};

/// The pixels of the tile that lie near enough to the box between two fixed-point positions.
Rect reach_of(const RasterTarget& target, const PreparedDraw& draw, Vec2i a, Vec2i b) {
    const PixelReach reach(draw.drawn_corners, draw.samples);
    const int left = reach.first(std::min(a.x, b.x)), top = reach.first(std::min(a.y, b.y));
    return intersection(intersection(draw.bounds, target.tile),
                        {left, top, reach.end(std::max(a.x, b.x)) - left, reach.end(std::max(a.y, b.y)) - top});
}

bool contains(const Rect& rect, int x, int y) {
    return x >= rect.x && x < rect.right() && y >= rect.y && y < rect.bottom();
}

/// Whether a point lies in the diamond around a pixel's centre. Of the diamond's outline the lower half belongs to
/// it, and its right corner too for a line that runs mostly along y.
bool in_diamond(Point point, Point center, bool y_major) {
    const Point offset = point - center;
    const int64_t distance = std::abs(offset.x) + std::abs(offset.y);
    return distance < half_pixel || (distance == half_pixel && (offset.y > 0 || (y_major && offset.x == half_pixel)));
}

int64_t divide_rounding_up(int64_t numerator, int64_t denominator) {
    const bool inexact_and_positive = numerator % denominator != 0 && (numerator < 0) == (denominator < 0);
    return numerator / denominator + (inexact_and_positive ? 1 : 0);
}

}  // namespace

void rasterize_line(const RasterTarget& target, const PreparedDraw& draw, const Picked& line) {
    const auto from = read<ScreenVertex>(line.corner(0)), to = read<ScreenVertex>(line.corner(1));
    const Rect reach = reach_of(target, draw, {from.x, from.y}, {to.x, to.y});
    const Point start{from.x, from.y}, end{to.x, to.y};
    const Point run = end - start;
    const Face face = face_of(draw, line);
    if (run == Point{0, 0} || face.is_culled) return;
    const bool y_major = std::abs(run.y) > std::abs(run.x);
    const int major = y_major ? 1 : 0, minor = 1 - major;

    PixelEmitter emitter(target, draw, line, face, 1, Gradient(run) / static_cast<double>(dot(run, run)), {0, 0});

    // In each column (or row) the endless line crosses one diamond, and is inside it at the pixel's centre line.
    const Vec2i first{reach.x, reach.y}, past{reach.right(), reach.bottom()};
    const int64_t direction = run[major] > 0 ? 1 : -1;
    for (int step = first[major]; step < past[major]; ++step) {
        const int64_t along = int64_t{step} * one_pixel + half_pixel;
        const int64_t across = start[minor] * run[major] + (along - start[major]) * run[minor];
        Vec2i pixel;
        pixel[major] = step;
        pixel[minor] = static_cast<int>(divide_rounding_up(across, run[major] * one_pixel) - 1);
        if (!contains(reach, pixel.x, pixel.y)) continue;

        const Point center = Point(pixel) * one_pixel + half_pixel;
        const auto has_not_left = [&](Point point) {
            return (along - point[major]) * direction >= 0 || in_diamond(point, center, y_major);
        };
        if (has_not_left(start) && !has_not_left(end))
            emitter.emit({pixel.x, pixel.y, 1, 1}, [](const Int2&, int) { return Mask(true); });
    }
}

void rasterize_point(const RasterTarget& target, const PreparedDraw& draw, const Picked& point) {
    const auto vertex = read<ScreenVertex>(point.corner(0));
    const Vec2i center{vertex.x, vertex.y};
    const int radius = point_radius(draw, point.corner(0));
    const Rect reach = reach_of(target, draw, center - (radius - half_pixel), center + (radius - half_pixel));
    const Face face = face_of(draw, point);
    if (reach.empty() || face.is_culled) return;
    // All three corners are the centre, so their weights are free to carry the place within the square.
    const double step = 0.5 / radius;
    PixelEmitter(target, draw, point, face, 0, {step, 0}, {0, step}).emit(reach, [&](const Int2& pixel, int sample) {
        return is_in_point(pixel * one_pixel + Int2(sample_position(draw.samples, sample) - center), radius);
    });
}

}  // namespace TESSERA_ISA
}  // namespace tessera
