// Triangles are rasterized in two steps. With a triangle in each lane, find the span of pixels that each covers in each
// of its rows. Then, with a pixel in each lane, test the blocks along those spans against them, the depth and the
// stencil.
#include "raster/rasterizer.h"

#include "raster/block_emitter.h"
#include "raster/small_triangles.h"
#include "raster/spans.h"

namespace tessera {
namespace {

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

TESSERA_INLINE void find_spans(const TriangleSetup& setup, const Rect& bounds, const Int& top, int row_pairs,
                               int samples, SpanTable& table) {
    const Crossings edges[] = {Crossings(setup.edge(0)), Crossings(setup.edge(1)), Crossings(setup.edge(2))};
    for (int pair = 0; pair < row_pairs; ++pair) {
        Span outline{max_image_size, 0};
        for (int sample = 0; sample < samples; ++sample) {
            for (int row = 0; row < block_height; ++row) {
                const Span span =
                    span_of_row(edges, bounds, top + (pair * block_height + row), sample_position(samples, sample));
                table.set(SpanTable::within(table.outline_of(pair), sample, row), span);
                const Mask covers = span.first < span.end;
                outline = {select(covers, min(outline.first, span.first), outline.first),
                           select(covers, max(outline.end, span.end), outline.end)};
            }
        }
        table.set(table.outline_of(pair), {outline.first & -block_width, outline.end});
    }
}

template <bool Multisampled>
TESSERA_INLINE void emit_blocks(BlockEmitter<Multisampled>& emitter, const SpanTable& table, int triangle,
                                const Owner& owner, int top, int row_pairs) {
    for (int pair = 0; pair < row_pairs; ++pair) {
        const int outline = table.outline_of(pair), end = table.end(outline, triangle);
        const auto span_of = [&](int sample) {
            const int upper = SpanTable::within(outline, sample, 0), lower = upper + 1;
            return Span{from_rows(table.first(upper, triangle), table.first(lower, triangle)),
                        from_rows(table.end(upper, triangle), table.end(lower, triangle))};
        };
        const Span of_first_sample = span_of(0);
        for (int left = table.first(outline, triangle); left < end; left += block_width) {
            emitter.emit(owner, left, top + pair * block_height, [&](int sample) {
                const Int x = lane_column() + left;
                const Span span = Multisampled ? span_of(sample) : of_first_sample;
                return !(x < span.first) && x < span.end;
            });
        }
    }
}

}  // namespace

template <bool Multisampled>
[[gnu::flatten]] void Rasterizer::rasterize_triangles(const RasterTarget& target, const PreparedDraw& draw,
                                                      std::span<const Picked> triangles) {
    BlockEmitter<Multisampled> emitter(target, draw);
    const int samples = emitter.samples();
    const Rect bounds = intersection(draw.bounds, target.tile);
    ScratchArray<PrimitiveSetup>& primitives = target.queue.primitives;
    PrimitiveSetup* const setups = primitives.spare(lane_count);
    const TriangleSetup setup(draw, triangles, setups);
    const QuadBox box(setup, bounds, samples);
    const TriangleSetup::Weights weights = setup.weights();
    const DepthPlanes depth = setup.depth_planes(draw, weights);

    bool queued = false;
    if (!Multisampled && SmallTriangles::suit(draw, box)) {
        queued = SmallTriangles(setup, box, bounds, triangles.size()).emit(target, draw, depth);
    } else {
        const auto tops = lanes_of(box.top), pairs = lanes_of(box.rows);
        const int most_pairs = std::ranges::max(pairs);
        SpanTable table(spans_, samples, most_pairs);
        find_spans(setup, bounds, box.top, most_pairs, samples, table);

        const auto planes = depth.each();
        const LaneBits front_facing = sign_bits(setup.front_facing);
        emitter.reserve(triangles.size() * most_pairs * (bounds.width / block_width + 2));
        for_each_lane(sign_bits(setup.drawn), [&](int lane) {
            const Owner owner{static_cast<uint32_t>(primitives.size() + lane), (front_facing >> lane & 1) != 0,
                              planes[lane]};
            emit_blocks(emitter, table, lane, owner, tops[lane], pairs[lane]);
        });
        queued = emitter.commit();
    }
    if (!queued) return;
    setup.describe(draw, weights, depth, triangles, setups);
    primitives.grow(triangles.size());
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
