#include "raster/geometry_stage.h"

#include <numeric>

#include "core/lanes.h"
#include "raster/clipper.h"
#include "raster/vertex_stage.h"

namespace tessera {
namespace {

/// Culls 16 primitives at once, and finds the tiles of those that remain.
class Culler {
public:
    /// `corner_of(lane, c)` is the address of a ScreenVertex.
    template <class CornerOf>
    TESSERA_INLINE Culler(const PreparedDraw& draw, const TileGrid& grid, int samples, CornerOf corner_of) {
        Int2 corners[3];
        unroll<3>([&](int c) {
            const auto [x, y] = gather_two([&](int lane) { return corner_of(lane, c); });
            corners[c] = {as_int(x), as_int(y)};
        });
        const Int2 least = min(min(corners[0], corners[1]), corners[2]);
        const Int2 greatest = max(max(corners[0], corners[1]), corners[2]);

        const PixelReach reach(draw.corners, samples);
        const Int left = max(reach.first(least.x), draw.bounds.x),
                  right = min(reach.end(greatest.x), draw.bounds.right());
        const Int top = max(reach.first(least.y), draw.bounds.y),
                  bottom = min(reach.end(greatest.y), draw.bounds.bottom());

        to_clip = sign_bits(least.x == ScreenVertex::needs_clipping);
        visible = sign_bits(left < right && top < bottom && !certainly_culled(draw, corners)) & ~to_clip;
        columns_ = lanes_of(BinEntry::columns(left >> grid.width_bits, (right - 1) >> grid.width_bits));
        rows_ = lanes_of(top >> grid.height_bits | ((bottom - 1) >> grid.height_bits) << 16);
    }

    GeometryStage::TileSpan span(int lane) const {
        return {static_cast<uint32_t>(columns_[lane]), static_cast<uint16_t>(rows_[lane]),
                static_cast<uint16_t>(rows_[lane] >> 16)};
    }

    LaneBits to_clip, visible;

private:
    /// The area's sign, from two rounded products. Rounding keeps their order unless it makes them equal, and those
    /// few triangles are left to the rasterizer's exact test.
    TESSERA_INLINE static Mask certainly_culled(const PreparedDraw& draw, const Int2 (&corners)[3]) {
        if (draw.corners < 3 || draw.state->cull == Cull::none) return false;
        const Vec2 u = to_float(corners[1] - corners[0]), v = to_float(corners[2] - corners[0]);
        const bool culls_clockwise = (draw.state->cull == Cull::back) == (draw.state->front_face == FrontFace::ccw);
        return culls_clockwise ? u.x * v.y > v.x * u.y : u.x * v.y < v.x * u.y;
    }

    std::array<int32_t, lane_count> columns_, rows_;
};

/// Clips a primitive, and calls `keep(corners, span)` for each piece of it that may be seen.
template <class Keep>
[[gnu::noinline]] void clip_and_cull(const PreparedDraw& draw, const TileGrid& grid, int samples,
                                     std::span<const ClipCorner> corners, ScratchArray<float>& vertices, Keep keep) {
    const auto start = static_cast<uint32_t>(vertices.size());
    const int count = clip_primitive(draw, corners, vertices);
    if (count == 0) return;

    // A polygon becomes a fan, and a line stays one piece.
    const int pieces = std::max(1, count - 2);
    const auto vertex_of = [&](int piece, int c) {
        return start + static_cast<uint32_t>((c == 0 ? 0 : std::min(piece + c, count - 1)) * draw.vertex_size);
    };
    const Culler culler(draw, grid, samples, [&](int lane, int c) { return &vertices[vertex_of(lane, c)]; });
    for_each_lane(culler.visible & ((1U << pieces) - 1), [&](int piece) {
        keep({vertex_of(piece, 0), vertex_of(piece, 1), vertex_of(piece, 2)}, culler.span(piece));
    });
}

}  // namespace

void GeometryStage::process(Chunk& chunk, std::span<const PreparedDraw> draws, const TileGrid& grid, int samples) {
    chunk.vertices.clear();
    chunk.primitives.clear();
    spans_.clear();
    for (const Segment& segment : chunk.segments) add_segment(chunk, segment, draws[segment.draw], grid, samples);
    sort_into_rows(chunk, grid);
}

[[gnu::flatten]] void GeometryStage::add_segment(Chunk& chunk, const Segment& segment, const PreparedDraw& draw,
                                                 const TileGrid& grid, int samples) {
    const auto start = static_cast<uint32_t>(chunk.vertices.size());
    const size_t primitives_before = chunk.primitives.size();
    assembly_.assemble(draw, segment);
    clip_positions_.clear();
    shade_vertices(draw, assembly_, chunk.vertices, clip_positions_);

    const auto size = static_cast<uint32_t>(draw.vertex_size);
    for (uint32_t first = 0; first < segment.count; first += lane_count) {
        const uint32_t* corners = assembly_.corners() + size_t{3} * first;
        const auto vertex_of = [&](int lane, int c) { return start + corners[3 * lane + c] * size; };
        const Culler culler(draw, grid, samples, [&](int lane, int c) { return &chunk.vertices[vertex_of(lane, c)]; });

        const LaneBits existing = all_lanes >> (lane_count - std::min<uint32_t>(lane_count, segment.count - first));
        for_each_lane((culler.visible | culler.to_clip) & existing, [&](int lane) {
            const auto keep = [&](const std::array<uint32_t, 3>& vertices, const TileSpan& span) {
                chunk.primitives.push_back({vertices, assembly_.primitive_ids()[first + lane], segment.draw});
                spans_.push_back(span);
            };
            if ((culler.visible >> lane & 1) != 0) {
                return keep({vertex_of(lane, 0), vertex_of(lane, 1), vertex_of(lane, 2)}, culler.span(lane));
            }
            std::array<ClipCorner, 3> unclipped;
            for (int c = 0; c < 3; ++c) unclipped[c] = {clip_positions_[corners[3 * lane + c]], vertex_of(lane, c)};
            clip_and_cull(draw, grid, samples, std::span(unclipped).first(draw.corners), chunk.vertices, keep);
        });
    }
    if (chunk.primitives.size() == primitives_before) chunk.vertices.truncate(start);
}

/// A counting sort, which keeps each row's primitives in the order they were submitted.
void GeometryStage::sort_into_rows(Chunk& chunk, const TileGrid& grid) {
    std::vector<uint32_t>& starts = chunk.row_starts;
    starts.assign(grid.rows + 1, 0);
    for (const TileSpan& span : spans_.all()) {
        for (int row = span.first_row; row <= span.last_row; ++row) ++starts[row];
    }
    // Each count becomes its row's end, and filling the row from the back moves that to its start.
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    chunk.bin_entries.clear();
    uint32_t* entries = chunk.bin_entries.append(starts.back() + lane_count);
    for (auto primitive = static_cast<uint32_t>(spans_.size()); primitive-- > 0;) {
        const TileSpan span = spans_[primitive];
        const uint32_t entry = BinEntry::with_primitive(span.columns, primitive);
        for (int row = span.first_row; row <= span.last_row; ++row) entries[--starts[row]] = entry;
    }
}

}  // namespace tessera
