// Triangles are rasterized in two steps. With a triangle in each lane, find the span of pixels that each covers in each
// of its rows. Then, with a pixel in each lane, test the blocks along those spans against them, the depth and the
// stencil.
#include "raster/coverage/rasterizer.h"

#include <cassert>

#include "raster/coverage/block_emitter.h"
#include "raster/coverage/small_triangles.h"
#include "raster/coverage/spans.h"

namespace tessera {
namespace {

/// Carries the spans from the first step to the second. Each entry is a Span, and so has a lane for each of 16 slices.
///
/// Rows count from each slice's own top, in pairs, since a block is two rows high. A pair's first entry is its outline,
/// which encloses all its spans. Then come the spans of the upper and the lower row, for each sample in turn.
class SpanTable {
public:
    SpanTable(ScratchArray<int32_t>& memory, int samples, int row_pairs)
        : per_pair_(1 + block_height * samples),
          numbers_(memory.spare(size_t{2} * lane_count * per_pair_ * row_pairs)) {}

    // These two give the index of an entry.
    int outline_of(int pair) const { return pair * per_pair_; }
    static int within(int outline, int sample, int row) { return outline + 1 + sample * block_height + row; }

    TESSERA_INLINE void set(int index, const Span& span) {
        store_lanes(place(index), span.first);
        store_lanes(place(index) + lane_count, span.end);
    }
    int32_t first(int index, int lane) const { return place(index)[lane]; }
    int32_t end(int index, int lane) const { return place(index)[lane_count + lane]; }

private:
    int32_t* place(ptrdiff_t index) const { return numbers_ + index * 2 * lane_count; }

    int per_pair_;
    int32_t* numbers_;
};

/// A few triangles would leave most lanes idle, so each is cut into as many horizontal slices as there is room for.
struct Slices {
    int shift;  ///< Each triangle has 2^shift slices, so `lane >> shift` is a lane's triangle.
    Int top, row_pairs;

    TESSERA_INLINE Slices(const QuadBox& box, size_t triangles)
        : shift(std::countr_zero(lane_count / std::bit_ceil(triangles))) {
        // Share a triangle's pairs of rows out evenly. Its last slices may get fewer, or none.
        const Int whole = spread(box.rows), each = (whole + (1 << shift) - 1) >> shift;
        const Int above = each * (lane_index() & ((1 << shift) - 1));
        top = spread(box.top) + above * block_height;
        row_pairs = clamp(whole - above, 0, each);
    }

    /// Gives each slice its triangle's value.
    TESSERA_INLINE Int spread(const Int& of_triangles) const {
        return shift == 0 ? of_triangles : of_lanes(of_triangles, lane_index() >> shift);
    }
    TESSERA_INLINE Crossings crossings(const Edge& edge) const {
        return Crossings({spread(edge.a), spread(edge.b), {spread(edge.from.x), spread(edge.from.y)}});
    }
};

/// The first step, for all slices at once.
TESSERA_INLINE void find_spans(const TriangleSetup& setup, const Rect& bounds, const Slices& slices, int row_pairs,
                               int samples, SpanTable& table) {
    const Crossings edges[] = {slices.crossings(setup.edge(0)), slices.crossings(setup.edge(1)),
                               slices.crossings(setup.edge(2))};
    for (int pair = 0; pair < row_pairs; ++pair) {
        // The outline starts empty, and widens to take in each span that covers a pixel.
        Span outline{max_image_size, 0};
        for (int sample = 0; sample < samples; ++sample) {
            for (int row = 0; row < block_height; ++row) {
                const Span span = span_of_row(edges, bounds, slices.top + (pair * block_height + row),
                                              sample_position(samples, sample));
                table.set(SpanTable::within(table.outline_of(pair), sample, row), span);
                const Mask covers = span.first < span.end;
                outline = {select(covers, min(outline.first, span.first), outline.first),
                           select(covers, max(outline.end, span.end), outline.end)};
            }
        }
        // The second step walks it in whole blocks.
        table.set(table.outline_of(pair), {outline.first & -block_width, outline.end});
    }
}

/// The second step, for the slice in one lane of the table.
template <bool Multisampled>
TESSERA_INLINE void emit_blocks(BlockEmitter<Multisampled>& emitter, const SpanTable& table, int lane,
                                const Owner& owner, int top, int row_pairs) {
    for (int pair = 0; pair < row_pairs; ++pair) {
        const int outline = table.outline_of(pair), end = table.end(outline, lane);
        emitter.emit_row(owner, table.first(outline, lane), end, top + pair * block_height, [&](int sample) {
            // Each pixel of a block gets its own row's span, and is covered if its x lies within that.
            const int upper = SpanTable::within(outline, sample, 0), lower = upper + 1;
            const Span span{from_rows(table.first(upper, lane), table.first(lower, lane)),
                            from_rows(table.end(upper, lane), table.end(lower, lane))};
            return [span](int left) {
                const Int x = lane_column() + left;
                return !(x < span.first) && x < span.end;
            };
        });
    }
}

}  // namespace

template <bool Multisampled>
[[gnu::flatten]] void Rasterizer::rasterize_triangles(const RasterTarget& target, const PreparedDraw& draw,
                                                      std::span<const Picked> triangles) {
    BlockEmitter<Multisampled> emitter(target, draw);
    const int samples = emitter.samples();
    const Rect bounds = intersection(draw.bounds, target.tile);

    // Set the triangles up in the room past the queue's end. They are taken in only if one of their blocks is queued.
    ScratchArray<PrimitiveSetup>& primitives = target.queue.primitives;
    assert(primitives.size() + triangles.size() <= Block::most_primitives);
    PrimitiveSetup* const setups = primitives.spare(lane_count);
    const TriangleSetup setup(draw, triangles, setups);
    const QuadBox box(setup, bounds, samples);
    const TriangleSetup::Weights weights = setup.weights();
    const DepthPlanes depth = setup.depth_planes(draw, weights);

    bool queued = false;
    if (!Multisampled && SmallTriangles::suit(draw, box)) {
        queued = SmallTriangles(setup, box, bounds, triangles.size()).emit(target, draw, depth);
    } else {
        // Find the spans of all slices together, for as many rows as the tallest has.
        const Slices slices(box, triangles.size());
        const auto tops = lanes_of(slices.top), pairs = lanes_of(slices.row_pairs);
        const int most_pairs = std::ranges::max(pairs);
        SpanTable table(spans_, samples, most_pairs);
        find_spans(setup, bounds, slices, most_pairs, samples, table);

        // Walk the slices one by one. Lanes are in the order of the triangles, so the blocks are queued in that order.
        const auto planes = depth.each();
        const LaneBits front_facing = sign_bits(setup.front_facing);
        // The bounds may cut a block at each end of a row.
        emitter.reserve(size_t{lane_count} * most_pairs * (bounds.width / block_width + 2));
        for_each_lane(sign_bits(slices.row_pairs > 0), [&](int lane) {
            const int triangle = lane >> slices.shift;
            const Owner owner{static_cast<uint32_t>(primitives.size() + triangle), (front_facing >> triangle & 1) != 0,
                              planes[triangle]};
            emit_blocks(emitter, table, lane, owner, tops[lane], pairs[lane]);
        });
        queued = emitter.commit();
    }
    if (!queued) return;
    setup.describe(draw, weights, depth, triangles, setups);
    primitives.grow(triangles.size());
}

void Rasterizer::rasterize(const RasterTarget& target, const PreparedDraw& draw, std::span<const Picked> primitives) {
    assert(!primitives.empty() && primitives.size() <= lane_count);
    if (draw.samples == 1 && (draw.state->sample_mask & 1) == 0) return;
    if (draw.drawn_corners < 3) {
        for (const Picked& primitive : primitives)
            (draw.drawn_corners == 2 ? rasterize_line : rasterize_point)(target, draw, primitive);
    } else if (target.framebuffer.samples > 1) {
        rasterize_triangles<true>(target, draw, primitives);
    } else {
        rasterize_triangles<false>(target, draw, primitives);
    }
}

}  // namespace tessera
