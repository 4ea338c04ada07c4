// Lines follow the diamond-exit rule of OpenGL and Direct3D, and cover all samples of their pixels.
// A point covers a square of one pixel's size, by the top-left rule.
#include <cstdlib>

#include "raster/block_emitter.h"

namespace tessera {
inline namespace TESSERA_ISA {
namespace {

using Emitter = BlockEmitter<true>;
using Point = Vector<int64_t, 2>;

/// `covered(sample)` says whether the pixel's sample is covered.
template <class Covered>
void emit_pixel(Emitter& emitter, int x, int y, Covered covered) {
    const LaneBits lane = 1U << (y % block_height * block_width + x % block_width);
    emitter.reserve(1);
    emitter.emit(x & -block_width, y & -block_height, [&](int sample) { return covered(sample) ? lane : 0; });
    emitter.commit();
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

void rasterize_line(const RasterTarget& target, const PreparedDraw& draw, const PrimitiveInTile& line) {
    const Point start{line.screen[0].x, line.screen[0].y}, end{line.screen[1].x, line.screen[1].y};
    const Point run = end - start;
    if (run == Point{0, 0}) return;
    const bool y_major = std::abs(run.y) > std::abs(run.x);
    const int major = y_major ? 1 : 0, minor = 1 - major;

    const Gradients gradients{Vector<double, 2>(run) / static_cast<double>(dot(run, run)), {0, 0}};
    Emitter emitter(target, draw, gradients.depth_plane(line.screen), true);

    // In each column (or row) the endless line crosses one diamond, and is inside it at the pixel's centre line.
    const Vec2i first{line.reach.x, line.reach.y}, past{line.reach.right(), line.reach.bottom()};
    const int64_t direction = run[major] > 0 ? 1 : -1;
    for (int step = first[major]; step < past[major]; ++step) {
        const int64_t along = int64_t{step} * one_pixel + half_pixel;
        const int64_t across = start[minor] * run[major] + (along - start[major]) * run[minor];
        Vec2i pixel;
        pixel[major] = step;
        pixel[minor] = static_cast<int>(divide_rounding_up(across, run[major] * one_pixel) - 1);
        if (!contains(line.reach, pixel.x, pixel.y)) continue;

        const Point center = Point(pixel) * one_pixel + half_pixel;
        const auto has_not_left = [&](Point point) {
            return (along - point[major]) * direction >= 0 || in_diamond(point, center, y_major);
        };
        if (has_not_left(start) && !has_not_left(end)) emit_pixel(emitter, pixel.x, pixel.y, [](int) { return true; });
    }
    emitter.finish(line, gradients);
}

void rasterize_point(const RasterTarget& target, const PreparedDraw& draw, const PrimitiveInTile& point) {
    const Gradients constant{};
    Emitter emitter(target, draw, constant.depth_plane(point.screen), true);
    const Rect square{point.screen[0].x - half_pixel, point.screen[0].y - half_pixel, one_pixel, one_pixel};
    for (int y = point.reach.y; y < point.reach.bottom(); ++y) {
        for (int x = point.reach.x; x < point.reach.right(); ++x) {
            emit_pixel(emitter, x, y, [&](int sample) {
                const Vec2i position = Vec2i{x, y} * one_pixel + sample_position(emitter.samples(), sample);
                return contains(square, position.x, position.y);
            });
        }
    }
    emitter.finish(point, constant);
}

}  // namespace TESSERA_ISA
}  // namespace tessera
