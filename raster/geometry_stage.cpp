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
        columns = as_uint(BinEntry::columns(left >> grid.width_bits, (right - 1) >> grid.width_bits));
        rows = as_uint(top >> grid.height_bits | ((bottom - 1) >> grid.height_bits) << 16);
    }

    LaneBits to_clip, visible;
    Uint columns, rows;

private:
    /// The area's sign, from two rounded products. Rounding keeps their order unless it makes them equal, and those
    /// few triangles are left to the rasterizer's exact test.
    TESSERA_INLINE static Mask certainly_culled(const PreparedDraw& draw, const Int2 (&corners)[3]) {
        if (draw.corners < 3 || draw.state->cull == Cull::none) return false;
        const Vec2 u = to_float(corners[1] - corners[0]), v = to_float(corners[2] - corners[0]);
        const bool culls_clockwise = (draw.state->cull == Cull::back) == (draw.state->front_face == FrontFace::ccw);
        return culls_clockwise ? u.x * v.y > v.x * u.y : u.x * v.y < v.x * u.y;
    }
};

/// Adds the primitives of some lanes to a chunk, with their tiles. `primitive_of(lane)` makes one.
struct Keeper {
    ScratchArray<Primitive>& primitives;
    ScratchArray<uint32_t>&columns, &rows;

    template <class PrimitiveOf>
    TESSERA_INLINE void keep(LaneBits lanes, const Culler& culler, PrimitiveOf primitive_of) const {
        Primitive* next = primitives.append(std::popcount(lanes));
        for_each_lane(lanes, [&](int lane) { *next++ = primitive_of(lane); });
        columns.grow(store_where(lanes, columns.spare(lane_count), culler.columns));
        rows.grow(store_where(lanes, rows.spare(lane_count), culler.rows));
    }
};

/// Clips a primitive, and keeps each piece of it that may be seen.
[[gnu::noinline]] void clip_and_keep(const PreparedDraw& draw, const TileGrid& grid, int samples,
                                     const Primitive& whole, std::span<const ClipCorner> corners,
                                     ScratchArray<float>& vertices, const Keeper& keeper) {
    const auto start = static_cast<uint32_t>(vertices.size());
    const int count = clip_primitive(draw, corners, vertices);
    if (count == 0) return;

    // A polygon becomes a fan, and a line stays one piece.
    const int pieces = std::max(1, count - 2);
    const auto vertex_of = [&](int piece, int c) {
        return start + static_cast<uint32_t>((c == 0 ? 0 : std::min(piece + c, count - 1)) * draw.vertex_size);
    };
    const Culler culler(draw, grid, samples, [&](int lane, int c) { return &vertices[vertex_of(lane, c)]; });
    keeper.keep(culler.visible & ((1U << pieces) - 1), culler, [&](int piece) {
        return Primitive{{vertex_of(piece, 0), vertex_of(piece, 1), vertex_of(piece, 2)}, whole.id, whole.draw};
    });
}

void copy_all_vertices(std::span<const float> shaded, std::span<Primitive> primitives, ScratchArray<float>& kept) {
    if (const auto start = static_cast<uint32_t>(kept.size()); start > 0) {
        for (Primitive& primitive : primitives) {
            for (uint32_t& corner : primitive.corners) corner += start;
        }
    }
    std::ranges::copy(shaded, kept.append(shaded.size()));
}

/// Leaves out the vertices of what was culled, so that a wave holds more and the targets are visited less often. Where
/// a vertex was, it leaves a mark that no corner can have, and its new place.
void move_used_vertices(float* shaded, uint32_t vertex_size, std::span<Primitive> primitives,
                        ScratchArray<float>& kept) {
    constexpr int32_t moved = ScreenVertex::needs_clipping;
    constexpr int ahead = 512;  // The processor's own prefetcher stops at each page's end.
    const auto start = static_cast<uint32_t>(kept.size());
    uint32_t end = start;
    for (Primitive& primitive : primitives) {
        for (uint32_t& corner : primitive.corners) {
            float* vertex = shaded + corner;
            if (read<int32_t>(vertex) != moved) {
                float* place = kept.append(vertex_size);
                __builtin_prefetch(place + ahead, 1);
                for (uint32_t i = 0; i < vertex_size; i += 4) write(place + i, read<native::Four>(vertex + i));
                write(vertex, moved);
                write(vertex + 1, std::exchange(end, end + vertex_size));
            }
            corner = read<uint32_t>(vertex + 1);
        }
    }
}

}  // namespace

void GeometryStage::process(Chunk& chunk, std::span<const PreparedDraw> draws, const TileGrid& grid, int samples) {
    chunk.vertices.clear();
    chunk.primitives.clear();
    columns_.clear();
    rows_.clear();
    for (const Segment& segment : chunk.segments) add_segment(chunk, segment, draws[segment.draw], grid, samples);
    find_runs(chunk);
    sort_into_rows(chunk, grid);
}

[[gnu::flatten]] void GeometryStage::add_segment(Chunk& chunk, const Segment& segment, const PreparedDraw& draw,
                                                 const TileGrid& grid, int samples) {
    const size_t primitives_before = chunk.primitives.size();
    assembly_.assemble(draw, segment);
    vertices_.clear();
    clip_positions_.clear();
    shade_vertices(draw, draw.vertex_constants.assemble(constants_), assembly_, vertices_, clip_positions_);

    const size_t corner_count = size_t{3} * (segment.count + lane_count);
    std::transform(assembly_.corners(), assembly_.corners() + corner_count, offsets_.spare(corner_count),
                   [size = static_cast<uint32_t>(draw.vertex_size)](uint32_t corner) { return corner * size; });

    const Keeper keeper{chunk.primitives, columns_, rows_};
    for (uint32_t first = 0; first < segment.count; first += lane_count) {
        const uint32_t *corners = assembly_.corners() + size_t{3} * first, *ids = assembly_.primitive_ids() + first;
        const auto* offsets = reinterpret_cast<const std::array<uint32_t, 3>*>(offsets_.data()) + first;
        const float* vertices = vertices_.data();
        const Culler culler(draw, grid, samples, [&](int lane, int c) { return vertices + offsets[lane][c]; });
        const auto primitive_of = [&, draw_index = segment.draw](int lane) {
            return Primitive{offsets[lane], ids[lane], draw_index};
        };

        const LaneBits existing = all_lanes >> (lane_count - std::min<uint32_t>(lane_count, segment.count - first));
        LaneBits visible = culler.visible & existing;
        for_each_lane(culler.to_clip & existing, [&](int lane) {
            const LaneBits earlier = visible & ((1U << lane) - 1);
            keeper.keep(earlier, culler, primitive_of);
            visible ^= earlier;
            std::array<ClipCorner, 3> unclipped;
            for (int c = 0; c < 3; ++c) unclipped[c] = {clip_positions_[corners[3 * lane + c]], offsets[lane][c]};
            clip_and_keep(draw, grid, samples, primitive_of(lane), std::span(unclipped).first(draw.corners), vertices_,
                          keeper);
        });
        keeper.keep(visible, culler, primitive_of);
    }
    const std::span kept = chunk.primitives.all().subspan(primitives_before);
    4 * kept.size() > size_t{3} * segment.count
        ? copy_all_vertices(vertices_.all(), kept, chunk.vertices)
        : move_used_vertices(vertices_.data(), draw.vertex_size, kept, chunk.vertices);
}

void GeometryStage::find_runs(Chunk& chunk) {
    const auto count = static_cast<uint32_t>(chunk.primitives.size());
    columns_.spare(lane_count);
    rows_.spare(lane_count);
    chunk.run_starts.clear();
    if (count > 0) chunk.run_starts.push_back(0);
    for (uint32_t first = 1; first < count; first += lane_count) {
        const auto changes = [&](const uint32_t* values) {
            return load_lanes(values + first) != load_lanes(values + first - 1);
        };
        const Uint index = as_uint(lane_index()) + first;
        const Mask starts_run = (changes(columns_.data()) || changes(rows_.data())) && index < count;
        chunk.run_starts.grow(store_where(sign_bits(starts_run), chunk.run_starts.spare(lane_count), index));
    }
    chunk.run_starts.push_back(count);
}

/// A counting sort, which keeps each row's runs in the order they were submitted.
void GeometryStage::sort_into_rows(Chunk& chunk, const TileGrid& grid) {
    const std::span<const uint32_t> runs = chunk.run_starts.all().first(chunk.run_starts.size() - 1);
    const auto for_each_row = [&](uint32_t primitive, auto visit) {
        const uint32_t rows = rows_[primitive];
        for (uint32_t row = rows & 0xffff; row <= rows >> 16; ++row) visit(row);
    };
    std::vector<uint32_t>& starts = chunk.row_starts;
    starts.assign(grid.rows + 1, 0);
    for (const uint32_t first : runs) for_each_row(first, [&](uint32_t row) { ++starts[row]; });
    // Each count becomes its row's end, and filling the row from the back moves that to its start.
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    chunk.bin_entries.clear();
    uint32_t* entries = chunk.bin_entries.append(starts.back() + lane_count);
    for (auto run = static_cast<uint32_t>(runs.size()); run-- > 0;) {
        const uint32_t entry = BinEntry::with_run(columns_[runs[run]], run);
        for_each_row(runs[run], [&](uint32_t row) { entries[--starts[row]] = entry; });
    }
}

}  // namespace tessera
