// Triangles, by exact integer edge functions (Pineda, "A Parallel Algorithm for Polygon Rasterization", 1988).
#include "raster/rasterizer.h"

#include <cmath>

#include "raster/block_emitter.h"

namespace tessera {
namespace {

/// Edge functions are set up in 64 bits at the corner of a cell of this size, and stepped in 32 bits within it.
constexpr int cell_size = 64;
constexpr int64_t far_from_edge = int64_t{1} << 30;
static_assert(int64_t{2} * (2 * guard_band * one_pixel) * (cell_size + 1) < far_from_edge);

/// A function of the position that is at least zero on the triangle's side of an edge.
class Edge {
public:
    /// The triangle lies to the right of the edge, as seen on the image, unless `flipped`.
    TESSERA_INLINE Edge(const ScreenVertex& from, const ScreenVertex& to, bool flipped)
        : along_x(flipped ? to.y - from.y : from.y - to.y), along_y(flipped ? from.x - to.x : to.x - from.x) {
        // A sample exactly on the edge belongs to the triangle only if that is a left or a top edge.
        const bool top_left = along_x > 0 || (along_x == 0 && along_y > 0);
        at_origin_ = -int64_t{along_x} * from.x - int64_t{along_y} * from.y - (top_left ? 0 : 1);
    }

    /// Its value at a sample of a pixel, in units that make a whole pixel's step `along_x` or `along_y`. Neither that
    /// division, which rounds down, nor the clamp changes a sign anywhere in the cell.
    TESSERA_INLINE int32_t at(int x, int y, Vec2i sample) const {
        const int64_t value =
            at_origin_ + int64_t{along_x} * (x * one_pixel + sample.x) + int64_t{along_y} * (y * one_pixel + sample.y);
        return static_cast<int32_t>(std::clamp(value >> subpixel_bits, -far_from_edge, far_from_edge));
    }

    /// Whether all of a rectangle lies outside.
    TESSERA_INLINE bool excludes(const Rect& rect) const {
        return at(along_x > 0 ? rect.right() : rect.x, along_y > 0 ? rect.bottom() : rect.y, {0, 0}) < 0;
    }

    int32_t along_x, along_y;

private:
    int64_t at_origin_;
};

using Edges = std::array<Edge, 3>;

/// The lanes of the block at (x, y) that lie within a rectangle which the block touches.
TESSERA_INLINE LaneBits lanes_within(const Rect& rect, int x, int y) {
    const uint32_t columns = 0xffU << std::max(0, rect.x - x) & 0xffU >> std::max(0, x + block_width - rect.right());
    return (y >= rect.y ? columns : 0) | (y + 1 < rect.bottom() ? columns << block_width : 0);
}

template <bool Multisampled>
TESSERA_INLINE void scan_cell(const Edges& edges, const Rect& cell, BlockEmitter<Multisampled>& emitter) {
    const int left = cell.x & -block_width, top = cell.y & -block_height;
    int32_t at_corner[Multisampled ? max_samples : 1][3];
    for (int sample = 0; sample < emitter.samples(); ++sample) {
        unroll<3>(
            [&](int e) { at_corner[sample][e] = edges[e].at(left, top, sample_position(emitter.samples(), sample)); });
    }

    emitter.reserve(cell_size / block_width * cell_size / block_height);
    Int row[3];
    unroll<3>([&](int e) { row[e] = lane_column() * edges[e].along_x + lane_row() * edges[e].along_y; });
    for (int y = top; y < cell.bottom(); y += block_height) {
        Int block[3] = {row[0], row[1], row[2]};
        for (int x = left; x < cell.right(); x += block_width) {
            const LaneBits within = lanes_within(cell, x, y);
            emitter.emit(x, y, [&](int sample) {
                const auto& corner = at_corner[sample];
                return within & ~sign_bits((block[0] + corner[0]) | (block[1] + corner[1]) | (block[2] + corner[2]));
            });
            unroll<3>([&](int e) { block[e] += edges[e].along_x * block_width; });
        }
        unroll<3>([&](int e) { row[e] += edges[e].along_y * block_height; });
    }
    emitter.commit();
}

double depth_bias(const DepthBias& bias, const DepthPlane& plane, const std::array<ScreenVertex, 3>& screen) {
    const float largest = std::max({screen[0].z, screen[1].z, screen[2].z});
    const auto power_of_two_below = std::bit_cast<float>(std::bit_cast<uint32_t>(largest) & 0x7f800000);
    return bias.slope * std::max(std::abs(plane.along_x), std::abs(plane.along_y)) +
           bias.constant * (power_of_two_below * 0x1p-23);
}

template <bool Multisampled>
TESSERA_INLINE void rasterize_triangle(const RasterTarget& target, const PreparedDraw& draw,
                                       const PrimitiveInTile& triangle) {
    const auto& [a, b, c] = triangle.screen;
    const Vector<int64_t, 2> u{b.x - a.x, b.y - a.y}, v{c.x - a.x, c.y - a.y};
    const int64_t twice_area = u.x * v.y - v.x * u.y;
    const bool counter_clockwise = twice_area < 0;  // Since y runs down.
    const bool front_facing = counter_clockwise == (draw.state->front_face == FrontFace::ccw);
    if (twice_area == 0 || draw.state->cull == (front_facing ? Cull::front : Cull::back)) return;

    const Edges edges{Edge(a, b, counter_clockwise), Edge(b, c, counter_clockwise), Edge(c, a, counter_clockwise)};
    const double scale = 1.0 / static_cast<double>(twice_area);
    const Gradients gradients{Vector<double, 2>(Vector<int64_t, 2>{v.y, -v.x}) * scale,
                              Vector<double, 2>(Vector<int64_t, 2>{-u.y, u.x}) * scale};
    DepthPlane depth = gradients.depth_plane(triangle.screen);
    if (draw.state->depth_bias != DepthBias{})
        depth.at_origin += depth_bias(draw.state->depth_bias, depth, triangle.screen);

    BlockEmitter<Multisampled> emitter(target, draw, depth, front_facing);
    const Rect& reach = triangle.reach;
    const bool large = reach.width * reach.height > 256;
    for (int y = reach.y & -cell_size; y < reach.bottom(); y += cell_size) {
        for (int x = reach.x & -cell_size; x < reach.right(); x += cell_size) {
            const Rect cell = intersection(reach, {x, y, cell_size, cell_size});
            if (large && (edges[0].excludes(cell) || edges[1].excludes(cell) || edges[2].excludes(cell))) continue;
            scan_cell(edges, cell, emitter);
        }
    }
    emitter.finish(triangle, gradients);
}

template <class Rasterize>
[[gnu::flatten, gnu::noinline]] void for_each_primitive(const RasterTarget& target, const PreparedDraw& draw,
                                                        const Chunk& chunk, std::span<const uint32_t> primitives,
                                                        Rasterize rasterize_one) {
    const PixelReach reach(draw.corners, target.framebuffer.samples);
    const Rect bounds = intersection(draw.bounds, target.tile);
    for (const uint32_t index : primitives) {
        const Primitive& primitive = chunk.primitives[index];
        PrimitiveInTile in_tile;
        unroll<3>([&](int c) {
            in_tile.corners[c] = &chunk.vertices[primitive.corners[c]];
            in_tile.screen[c] = read<ScreenVertex>(in_tile.corners[c]);
        });
        const auto& [a, b, c] = in_tile.screen;
        const int left = reach.first(std::min(std::min(a.x, b.x), c.x)),
                  right = reach.end(std::max(std::max(a.x, b.x), c.x));
        const int top = reach.first(std::min(std::min(a.y, b.y), c.y)),
                  bottom = reach.end(std::max(std::max(a.y, b.y), c.y));
        in_tile.id = primitive.id;
        in_tile.reach = intersection(bounds, {left, top, right - left, bottom - top});
        rasterize_one(target, draw, in_tile);
    }
}

}  // namespace

void rasterize(const RasterTarget& target, const PreparedDraw& draw, const Chunk& chunk,
               std::span<const uint32_t> primitives) {
    const auto run = [&](auto rasterize_one) { for_each_primitive(target, draw, chunk, primitives, rasterize_one); };
    if (draw.corners < 3) {
        run(draw.corners == 2 ? rasterize_line : rasterize_point);
    } else if (target.framebuffer.samples > 1) {
        run([](const auto&... arguments) { rasterize_triangle<true>(arguments...); });
    } else {
        run([](const auto&... arguments) { rasterize_triangle<false>(arguments...); });
    }
}

}  // namespace tessera
