#include "raster/geometry/chunk_builder.h"

#include <cassert>

#include "core/simd/lanes.h"
#include "raster/geometry/clipper.h"
#include "raster/geometry/vertex_stage.h"
#include "raster/geometry/vertex_writers.h"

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

        // The pixels that each bounding box may cover. A primitive that falls between the samples has none.
        const PixelReach reach(draw.drawn_corners, samples);
        Int wider = 0;
        if (draw.drawn_corners == 1) [[unlikely]]
            wider = from_lanes<int32_t>([&](int lane) { return point_radius(draw, corner_of(lane, 0)) - half_pixel; });
        const Int left = max(reach.first(least.x - wider), draw.bounds.x),
                  right = min(reach.end(greatest.x + wider), draw.bounds.right());
        const Int top = max(reach.first(least.y - wider), draw.bounds.y),
                  bottom = min(reach.end(greatest.y + wider), draw.bounds.bottom());

        // The mark is the least of all integers, so it shows in `least` if any corner has it.
        to_clip = sign_bits(least.x == ScreenVertex::needs_clipping);
        visible = sign_bits(left < right && top < bottom && !certainly_culled(draw, corners)) & ~to_clip;
        columns = as_uint(BinEntry::columns(left >> grid.width_bits, (right - 1) >> grid.width_bits));
        rows = as_uint(RowRange::of(top >> grid.height_bits, (bottom - 1) >> grid.height_bits));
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

/// Adds the primitives of some lanes, with their tiles. `primitive_of(lane)` makes one.
template <class PrimitiveOf>
TESSERA_INLINE void keep(Survivors& survivors, LaneBits lanes, const Culler& culler, PrimitiveOf primitive_of) {
    Primitive* next = survivors.primitives.append(std::popcount(lanes));
    for_each_lane(lanes, [&](int lane) { *next++ = primitive_of(lane); });
    survivors.columns.grow(store_where(lanes, survivors.columns.spare(lane_count), culler.columns));
    survivors.rows.grow(store_where(lanes, survivors.rows.spare(lane_count), culler.rows));
}

/// Clips a primitive, and keeps each piece of it that may be seen.
[[gnu::noinline]] void clip_and_keep(const PreparedDraw& draw, const TileGrid& grid, int samples,
                                     const Primitive& whole, std::span<const ClipCorner> corners,
                                     Survivors& survivors) {
    ScratchArray<float>& vertices = survivors.vertices;
    const auto start = static_cast<uint32_t>(vertices.size());
    const int count = clip_primitive(draw, corners, vertices);
    if (count == 0) return;

    assert(count <= static_cast<int>(most_pieces) + 2);
    // A polygon becomes a fan, and a line stays one piece. An outline has a piece for each corner, which stands for
    // that corner or for the edge from it. The corner across from that edge tells the rasterizer how the polygon lies.
    const bool is_outline = draw.drawn_corners != draw.corners;
    const int pieces = is_outline ? count : std::max(1, count - 2);
    const auto vertex_of = [&](int piece, int c) {
        const int corner = is_outline ? (piece + (c < 2 ? c : count / 2 + 1)) % count
                           : c == 0   ? 0
                                      : std::min(piece + c, count - 1);
        return start + static_cast<uint32_t>(corner * draw.vertex_size);
    };
    const Culler culler(draw, grid, samples, [&](int lane, int c) { return &vertices[vertex_of(lane, c)]; });
    keep(survivors, culler.visible & ((1U << pieces) - 1), culler, [&](int piece) {
        return Primitive{{vertex_of(piece, 0), vertex_of(piece, 1), vertex_of(piece, 2)}, whole.id, whole.draw};
    });
}

/// Moves the survivors from `first` on to the bins of the layers that they have chosen.
[[gnu::noinline]] void move_to_layers(Survivors& survivors, size_t first, const PreparedDraw& draw,
                                      const TileGrid& grid) {
    for (size_t index = first; index < survivors.primitives.size(); ++index) {
        const int layer =
            layer_of(survivors.primitives[index], survivors.vertices.data(), draw.interface(), grid.layers);
        const auto rows_before = static_cast<uint32_t>(layer * grid.rows);
        survivors.rows[index] += RowRange::of(rows_before, rows_before);
    }
}

}  // namespace

void ChunkBuilder::process(Chunk& chunk, std::span<const PreparedDraw> draws, const TileGrid& grid, int samples,
                           WaveMemory& memory) {
    survivors_.clear();
    chunk.made_by_stages = 0;
    for (const Segment& segment : chunk.segments) {
        const PreparedDraw& draw = draws[segment.draw];
        const auto start = static_cast<uint32_t>(survivors_.vertices.size());
        const size_t kept_before = survivors_.primitives.size();
        const PrimitiveList primitives = run_stages(segment, draw);
        survivors_.submitted += primitives.count;
        if (draw.amplifies) chunk.made_by_stages += primitives.count;
        keep_visible(primitives, start, draw, segment.draw, grid, samples);
        if (grid.layers > 1 && draw.interface().layer_varying >= 0) move_to_layers(survivors_, kept_before, draw, grid);
    }
    binner_.fill(chunk, survivors_, draws, grid, memory);
}

/// Appends the last stage's vertices to the survivors', and returns its primitives.
PrimitiveList ChunkBuilder::run_stages(const Segment& segment, const PreparedDraw& draw) {
    const ProgramInterface& interface = draw.interface();
    const auto shade = [&](const Segment& given, auto& destination) {
        if (!interface.tessellation) {
            assembly_.assemble(draw, given);
            shade_vertices(draw, shader_memory_, assembly_, destination);
            return assembly_.primitives();
        }
        const PrimitiveList primitives = evaluation_.tessellate(draw, given);
        evaluation_.shade(draw, shader_memory_, destination);
        return primitives;
    };
    clip_positions_.clear();
    const ScreenVertices on_screen{survivors_.vertices, clip_positions_};
    if (!interface.geometry) return shade(segment, on_screen);

    const uint32_t invocations = draw.invocations();
    const uint32_t first = segment.first / invocations, last = (segment.first + segment.count - 1) / invocations;
    before_geometry_.clear(interface.geometry->vertex_numbers);
    const PrimitiveList given = shade({segment.draw, first, last - first + 1, segment.patches}, before_geometry_);
    return geometry_.run(draw, shader_memory_, given, before_geometry_, segment.first % invocations, segment.count,
                         on_screen);
}

/// `start` is where their first vertex lies among the survivors' floats.
[[gnu::flatten]] void ChunkBuilder::keep_visible(const PrimitiveList& primitives, uint32_t start,
                                                 const PreparedDraw& draw, uint32_t draw_index, const TileGrid& grid,
                                                 int samples) {
    const auto size = static_cast<uint32_t>(draw.vertex_size), count = primitives.count;

    // Turn each corner from a vertex's number into its offset among the survivors' floats.
    const size_t corner_count = size_t{3} * (count + lane_count);
    std::transform(primitives.vertices, primitives.vertices + corner_count, offsets_.spare(corner_count),
                   [=](uint32_t corner) { return start + corner * size; });

    for (uint32_t first = 0; first < count; first += lane_count) {
        const uint32_t *corners = primitives.vertices + size_t{3} * first, *ids = primitives.ids + first;
        const auto* offsets = reinterpret_cast<const std::array<uint32_t, 3>*>(offsets_.data()) + first;
        const float* vertices = survivors_.vertices.data();
        const Culler culler(draw, grid, samples, [&](int lane, int c) { return vertices + offsets[lane][c]; });
        const auto primitive_of = [&](int lane) { return Primitive{offsets[lane], ids[lane], draw_index}; };

        const LaneBits existing = first_lanes(count - first);
        // The clipper gives each corner the flat varyings, which an outline's pieces need too.
        const LaneBits to_clip = draw.drawn_corners != draw.corners ? existing : culler.to_clip & existing;
        LaneBits visible = culler.visible & existing & ~to_clip;
        // The order must hold, so before the pieces of a clipped primitive come the visible ones in earlier lanes.
        for_each_lane(to_clip, [&](int lane) {
            const LaneBits earlier = visible & ((1U << lane) - 1);
            keep(survivors_, earlier, culler, primitive_of);
            visible ^= earlier;
            std::array<ClipCorner, 3> unclipped;
            for (int c = 0; c < 3; ++c) unclipped[c] = {clip_positions_[corners[3 * lane + c]], offsets[lane][c]};
            clip_and_keep(draw, grid, samples, primitive_of(lane), std::span(unclipped).first(draw.corners),
                          survivors_);
        });
        keep(survivors_, visible, culler, primitive_of);
    }
}

}  // namespace tessera
