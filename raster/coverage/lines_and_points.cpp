// Lines follow the diamond-exit rule of OpenGL and Direct3D, and cover all samples of their pixels.
// A point covers a square of one pixel's size, by the top-left rule.
#include <cstdlib>

#include "raster/coverage/block_emitter.h"

namespace tessera {
inline namespace TESSERA_ISA {
namespace {

using Point = Vector<int64_t, 2>;

/// Queues a line's or a point's pixels, one by one.
class PixelEmitter {
public:
    /// `weight_gradient` is how the weight of corner 1 changes with each fixed-point step.
    PixelEmitter(const RasterTarget& target, const PreparedDraw& draw, const Picked& picked,
                 Vector<double, 2> weight_gradient)
        : emitter_(target, draw) {
        const auto start = read<ScreenVertex>(picked.corner(0)), end = read<ScreenVertex>(picked.corner(1));
        const Vector<double, 2> slope = weight_gradient * (static_cast<double>(end.z) - start.z);
        const DepthPlane depth{start.z - slope.x * start.x - slope.y * start.y, slope.x * one_pixel,
                               slope.y * one_pixel};
        owner_ = {static_cast<uint32_t>(target.queue.primitives.size()), true, depth};
        target.queue.primitives.push_back({.weight_gradients = {weight_gradient, 0, 0},
                                           .id = static_cast<int32_t>(picked.primitive->id),
                                           .front_facing = -1,
                                           .z_to_corner_1 = end.z - start.z,
                                           .z_to_corner_2 = 0,
                                           .corners = {picked.corner(0), picked.corner(1), picked.corner(1)},
                                           .depth = depth});
    }

    /// `covered(sample)` says whether the pixel's sample is covered.
    template <class Covered>
    void emit(int x, int y, Covered covered) {
        const Mask lane = lane_index() == y % block_height * block_width + x % block_width;
        emitter_.reserve(1);
        emitter_.emit_row(owner_, x & -block_width, x + 1, y & -block_height,
                          [&](int sample) { return [lanes = lane && covered(sample)](int) { return lanes; }; });
        emitter_.commit();
    }

private:
    BlockEmitter<true> emitter_;
    Owner owner_;
};

/// The pixels of the tile that lie near enough to a line's or a point's ends.
Rect reach_of(const RasterTarget& target, const PreparedDraw& draw, const ScreenVertex& a, const ScreenVertex& b) {
    const PixelReach reach(draw.corners, target.framebuffer.samples);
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
    const Rect reach = reach_of(target, draw, from, to);
    const Point start{from.x, from.y}, end{to.x, to.y};
    const Point run = end - start;
    if (run == Point{0, 0}) return;
    const bool y_major = std::abs(run.y) > std::abs(run.x);
    const int major = y_major ? 1 : 0, minor = 1 - major;

    PixelEmitter emitter(target, draw, line, Vector<double, 2>(run) / static_cast<double>(dot(run, run)));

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
        if (has_not_left(start) && !has_not_left(end)) emitter.emit(pixel.x, pixel.y, [](int) { return true; });
    }
}

void rasterize_point(const RasterTarget& target, const PreparedDraw& draw, const Picked& point) {
    const auto center = read<ScreenVertex>(point.corner(0));
    const Rect reach = reach_of(target, draw, center, center);
    const Rect square{center.x - half_pixel, center.y - half_pixel, one_pixel, one_pixel};
    PixelEmitter emitter(target, draw, point, {0, 0});
    for (int y = reach.y; y < reach.bottom(); ++y) {
        for (int x = reach.x; x < reach.right(); ++x) {
            emitter.emit(x, y, [&](int sample) {
                const Vec2i position = Vec2i{x, y} * one_pixel + sample_position(target.framebuffer.samples, sample);
                return contains(square, position.x, position.y);
            });
        }
    }
}

}  // namespace TESSERA_ISA
}  // namespace tessera
