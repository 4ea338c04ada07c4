// Triangles are rasterized in three steps, each a loop with few branches to mispredict:
//
// 1. With a triangle in each lane, find the span of pixels that each covers in each of its rows.
// 2. Triangle by triangle, list the blocks that those spans touch.
// 3. With a pixel in each lane, test each listed block against its spans, the depth and the stencil.
#include "raster/rasterizer.h"

#include "raster/block_emitter.h"
#include "raster/triangle_setup.h"

namespace tessera {
namespace {

/// The pixels of a row from `first` up to, but without, `end`.
struct Span {
    Int first, end;
};

/// The spans of 16 triangles, by their rows from each one's own top. For each pair of rows there is one that holds
/// all the others, and then the two rows' for each sample.
class SpanTable {
public:
    SpanTable(ScratchArray<int32_t>& memory, int samples, int row_pairs)
        : per_pair_(1 + block_height * samples),
          numbers_(memory.spare(size_t{2} * lane_count * per_pair_ * row_pairs)) {}

    int outline_of(int pair) const { return pair * per_pair_; }
    static int within(int outline, int sample, int row) { return outline + 1 + sample * block_height + row; }

    TESSERA_INLINE void set(int index, const Span& span) {
        store_lanes(place(index), span.first);
        store_lanes(place(index) + lane_count, span.end);
    }
    int32_t first(int index, int triangle) const { return place(index)[triangle]; }
    int32_t end(int index, int triangle) const { return place(index)[lane_count + triangle]; }

private:
    int32_t* place(ptrdiff_t index) const { return numbers_ + index * 2 * lane_count; }

    int per_pair_;
    int32_t* numbers_;
};

/// The rows of a tile that each triangle may cover, from the top of a block.
struct Rows {
    Int top, pairs;

    TESSERA_INLINE Rows(const TriangleSetup& setup, const Rect& bounds, int samples) {
        const auto& [a, b, c] = setup.corners;
        const PixelReach reach(3, samples);
        top = max(reach.first(min(min(a.y, b.y), c.y)), bounds.y) & -block_height;
        const Int bottom = min(reach.end(max(max(a.y, b.y), c.y)), bounds.bottom());
        pairs = select(setup.drawn, max((bottom - top + 1) >> 1, 0), 0);
    }
};

TESSERA_INLINE Span span_of_row(const TriangleSetup& setup, const Rect& bounds, const Int& row, Vec2i sample) {
    const Double y = Double(row) + static_cast<double>(sample.y) / one_pixel;
    Span span{bounds.x, select(row >= bounds.y && row < bounds.bottom(), Int(bounds.right()), 0)};
    unroll<3>([&](int e) {
        const Edge& edge = setup.edges[e];
        const Int crossing = edge.crossing(y, static_cast<double>(sample.x) / one_pixel);
        span = {select(edge.is_left, max(span.first, crossing), span.first),
                select(edge.is_left, span.end, min(span.end, crossing))};
    });
    return span;
}

TESSERA_INLINE void find_spans(const TriangleSetup& setup, const Rect& bounds, const Int& top, int row_pairs,
                               int samples, SpanTable& table) {
    for (int pair = 0; pair < row_pairs; ++pair) {
        Span outline{max_image_size, 0};
        for (int sample = 0; sample < samples; ++sample) {
            for (int row = 0; row < block_height; ++row) {
                const Span span =
                    span_of_row(setup, bounds, top + (pair * block_height + row), sample_position(samples, sample));
                table.set(SpanTable::within(table.outline_of(pair), sample, row), span);
                const Mask covers = span.first < span.end;
                outline = {select(covers, min(outline.first, span.first), outline.first),
                           select(covers, max(outline.end, span.end), outline.end)};
            }
        }
        table.set(table.outline_of(pair), {outline.first & -block_width, outline.end});
    }
}

/// Returns the end of the list. It may write two visits past that.
TESSERA_INLINE Rasterizer::Visit* list_blocks(const SpanTable& table, int triangle, int top, int row_pairs,
                                              Rasterizer::Visit* next) {
    for (int pair = 0; pair < row_pairs; ++pair) {
        const int outline = table.outline_of(pair), left = table.first(outline, triangle);
        const int count = std::max(0, table.end(outline, triangle) - left + block_width - 1) / block_width;
        // A visit is built as one word, whose low end is its x.
        const auto first = std::bit_cast<uint64_t>(
            Rasterizer::Visit{static_cast<uint16_t>(left), static_cast<uint16_t>(top + pair * block_height),
                              static_cast<uint16_t>(triangle), static_cast<uint16_t>(outline)});
        // Most rows of small triangles have no more than two, and writing those unasked saves a branch.
        write(next, first);
        write(next + 1, first + block_width);
        for (int i = 2; i < count; ++i) write(next + i, first + static_cast<uint64_t>(i) * block_width);
        next += count;
    }
    return next;
}

}  // namespace

template <bool Multisampled>
[[gnu::flatten]] void Rasterizer::rasterize_triangles(const RasterTarget& target, const PreparedDraw& draw,
                                                      std::span<const Picked> triangles) {
    BlockEmitter<Multisampled> emitter(target, draw);
    const int samples = emitter.samples();
    const Rect bounds = intersection(draw.bounds, target.tile);
    const TriangleSetup setup(draw, triangles);
    const Rows rows(setup, bounds, samples);
    const auto tops = lanes_of(rows.top), pairs = lanes_of(rows.pairs);
    const int most_pairs = std::ranges::max(pairs);

    SpanTable table(spans_, samples, most_pairs);
    find_spans(setup, bounds, rows.top, most_pairs, samples, table);

    Visit* const visits = visits_.spare(triangles.size() * most_pairs * (bounds.width / block_width + 2) + 2);
    Visit* end = visits;
    for (size_t lane = 0; lane < triangles.size(); ++lane)
        end = list_blocks(table, static_cast<int>(lane), tops[lane], pairs[lane], end);
    if (end == visits) return;

    ScratchArray<PrimitiveSetup>& primitives = target.queue.primitives;
    const auto first_primitive = static_cast<uint32_t>(primitives.size());
    setup.describe(draw, triangles, primitives.spare(lane_count));
    emitter.reserve(static_cast<size_t>(end - visits));
    for (const Visit visit : std::span(visits, end)) {
        const Int x = lane_column() + visit.x;
        emitter.emit(first_primitive + visit.triangle, visit.x, visit.y, [&](int sample) {
            const int top = SpanTable::within(visit.first_span, sample, 0), bottom = top + 1;
            return !(x < from_rows(table.first(top, visit.triangle), table.first(bottom, visit.triangle))) &&
                   x < from_rows(table.end(top, visit.triangle), table.end(bottom, visit.triangle));
        });
    }
    if (emitter.commit()) primitives.grow(triangles.size());
}

void Rasterizer::rasterize(const RasterTarget& target, const PreparedDraw& draw, std::span<const Picked> primitives) {
    if (draw.corners < 3) {
        for (const Picked& primitive : primitives)
            (draw.corners == 2 ? rasterize_line : rasterize_point)(target, draw, primitive);
    } else if (target.framebuffer.samples > 1) {
        rasterize_triangles<true>(target, draw, primitives);
    } else {
        rasterize_triangles<false>(target, draw, primitives);
    }
}

}  // namespace tessera
