// The quick way through small triangles, which cover little of any block of 8x2 pixels. It works on 2x2 quads instead,
// and its edge functions fit 32 bits. Coverage and depth come out the same as by way of spans.h.
//
// 1. With a triangle in each lane, walk down the triangles' boxes, and note each row's covered pixels as bits.
// 2. For one triangle at a time, with a quad of its box in each lane, list the quads that have a covered pixel.
// 3. With a listed quad in each lane, work out the depths. Test them, and queue a block for each quad that passes.
#pragma once

#include <cassert>

#include "core/pixels/pixel_memory.h"
#include "raster/coverage/triangle_setup.h"
#include "raster/work/compare.h"

namespace tessera {
inline namespace TESSERA_ISA {

class SmallTriangles {
public:
    /// The most quads along a side of a triangle's box, once that is cut to the tile. A row's pixels then fit 16 bits.
    static constexpr int most_quads_across = 8;
    /// The uncut box must be smaller than this, in fixed point, for the edge functions to fit 32 bits.
    static constexpr int extent_limit = 64 * one_pixel;

    /// Whether all the triangles are small, and the draw's tests are ones that `emit` can do.
    TESSERA_INLINE static bool suit(const PreparedDraw& draw, const QuadBox& box) {
        // Pixels that are not covered are given a depth of NaN, so the test must be one that NaN fails.
        const Compare test = draw.state->depth_test;
        const bool nan_fails = !draw.tests_depth || (test != Compare::always && test != Compare::not_equal);
        return nan_fails && !draw.tests_stencil && !is_fixed_point_depth(draw.depth_format) &&
               all(max(box.columns, box.rows) <= most_quads_across && box.extent < extent_limit);
    }

    /// Steps 1 and 2: lists the quads that the triangles cover, in the order of the triangles.
    TESSERA_INLINE SmallTriangles(const TriangleSetup& setup, const QuadBox& box, const Rect& bounds, size_t triangles)
        : first_row_(bounds.y & -2) {
        const int columns = largest(box.columns), rows = largest(box.rows);
        assert(columns <= most_quads_across && rows <= most_quads_across);
        assert(bounds.bottom() - first_row_ <= Entry::most_rows);

        // Take four pairs of rows at a time, and transpose them, so that each triangle's four lie together in memory.
        RowWalker walker(setup, box, bounds);
        CoveredRows covered;
        for (int top = 0; top < rows; top += stamp_rows) {
            Vec4 pairs;
            unroll<stamp_rows>([&](int i) { pairs[i] = as_float(top + i < rows ? walker.next_two_rows() : 0); });
            scatter_four(pairs, [&](int triangle) { return &covered[top / stamp_rows][triangle]; });
        }

        // An entry for each box's top left quad, to which `list` adds a quad's place in the box and its pixels.
        const auto corners =
            lanes_of(Entry::at(box.left, box.top - first_row_) | lane_index() << Entry::triangle_shift);
        // Use the fewest stamps that cover the largest box.
        count_ = columns <= stamp_columns && rows <= stamp_rows
                     ? list<stamp_columns, stamp_rows>(covered, corners, triangles, rows)
                 : columns <= most_quads_across / 2
                     ? list<most_quads_across / 2, most_quads_across>(covered, corners, triangles, rows)
                     : list<most_quads_across, most_quads_across>(covered, corners, triangles, rows);
    }

    /// Step 3. Returns whether anything was queued, and then the caller must append the triangles to the queue.
    TESSERA_INLINE bool emit(const RasterTarget& target, const PreparedDraw& draw, const DepthPlanes& planes) const {
        const bool tests = draw.tests_late ? draw.rejects_early : draw.tests_depth;
        Block* const blocks = target.queue.blocks.spare(count_ + lane_count);
        size_t queued = 0;
        uint32_t pixels = 0;
        for (size_t done = 0; done < count_; done += lane_count) {
            // Unpack 16 entries. Lanes past the last one get an entry without pixels.
            const size_t count = std::min<size_t>(lane_count, count_ - done);
            const Int entry = select(lane_index() < count, as_int(load_lanes(&entries_[done])), 0);
            const Int x = Entry::x_of(entry), y = Entry::y_of(entry) + first_row_;
            const Int triangle = Entry::triangle_of(entry);
            const Nibbles passed = tests ? test_depth(target.framebuffer.depth, draw, count, x, y,
                                                      depths_of_quads(planes, triangle, x, y, entry))
                                         : Nibbles::of(Entry::nibble_of(entry));
            pixels += std::popcount(passed.bits);

            // Move each quad's pixels to their place in its block, and build the two halves of a Block around them.
            const Int four = passed.spread(), in_block = Nibbles::as_first_quad(four) << (x & (block_width - 1));
            queued +=
                store_pairs_where(sign_bits(four > 0), blocks + queued,
                                  as_uint(in_block | (triangle + target.queue.primitives.size()) << Block::field_bits),
                                  as_uint((x & -block_width) | y << Block::field_bits));
        }
        return target.take_blocks(draw, queued, pixels, pixels);
    }

private:
    /// A stamp is the patch of quads that one of the processor's vectors looks at together, one in each lane.
    static constexpr int stamp_rows = 4, stamp_columns = native::width / stamp_rows;

    /// In a word that holds a pair of rows, the lower row starts at this bit.
    static constexpr int lower_row_shift = 2 * most_quads_across;

    /// For each row of stamps and each triangle: four pairs of rows, as `RowWalker` gives them.
    using CoveredRows = native::Four[most_quads_across / stamp_rows][lane_count];

    /// Four bits for each lane's quad: its upper two pixels, then its lower two.
    struct Nibbles {
        static constexpr int upper_pixels = 0b0011, lower_pixels = 0b1100;

        uint64_t bits = 0;

        TESSERA_INLINE static Nibbles of(const Int& fours) {
            const auto lanes = lanes_of(as_uint(fours));
            Nibbles all;
            unroll<lane_count>([&](int lane) { all.bits |= uint64_t{lanes[lane]} << 4 * lane; });
            return all;
        }
        /// Gives each lane its own nibble.
        TESSERA_INLINE Int spread() const {
            const Uint words = from_rows(static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32));
            return as_int(words >> as_uint(lane_column() * 4)) & (upper_pixels | lower_pixels);
        }
        /// A nibble as a set of a block's pixels.
        TESSERA_INLINE static Int as_first_quad(const Int& four) {
            return (four & upper_pixels) | (four & lower_pixels) << (block_width - 2);
        }
    };

    /// A listed quad in one word. Its pixels stay where a pair of rows has them, and the rest fills the bits between:
    ///
    ///     bits    31..28      25..18    17..16          14..2    1..0
    ///             triangle    y / 2     lower pixels    x / 2    upper pixels
    ///
    /// `y` counts from `first_row_`.
    struct Entry {
        static constexpr int pixel_bits = 0b11 | 0b11 << lower_row_shift;
        static constexpr int x_shift = 1, y_shift = lower_row_shift + 1, triangle_shift = 28;
        static constexpr int most_rows = 512;
        static_assert(max_image_size << x_shift <= 1 << lower_row_shift && most_rows << y_shift <= 1 << triangle_shift);

        /// Both are even, so their lowest bits leave the pixels alone.
        template <class T>
        TESSERA_INLINE static T at(const T& x, const T& y) {
            return x << x_shift | y << y_shift;
        }

        TESSERA_INLINE static Int x_of(const Int& entry) { return entry >> x_shift & (max_image_size - 2); }
        TESSERA_INLINE static Int y_of(const Int& entry) { return entry >> y_shift & (most_rows - 2); }
        TESSERA_INLINE static Int triangle_of(const Int& entry) { return entry >> triangle_shift & (lane_count - 1); }
        TESSERA_INLINE static Int nibble_of(const Int& entry) {
            return (entry & Nibbles::upper_pixels) | (entry >> (lower_row_shift - 2) & Nibbles::lower_pixels);
        }
    };

    /// Finds the covered pixels of each triangle's box, row by row. Like spans.h, it solves for where each edge crosses
    /// the row, but in floats.
    ///
    /// From pixel to pixel an edge function changes by a multiple of 256, so its low eight bits never decide. The rest
    /// and one half fit a float exactly, and put each crossing at least 2^-15 pixels from a centre: far more than the
    /// rounding errors of finding it.
    class RowWalker {
    public:
        TESSERA_INLINE RowWalker(const TriangleSetup& setup, const QuadBox& box, const Rect& bounds)
            : row_(box.top),
              first_row_(bounds.y),
              end_row_(min(box.top + 2 * box.rows, bounds.bottom())),
              first_(to_float(max(bounds.x - box.left, 0))),
              end_(to_float(min(bounds.right() - box.left, 2 * most_quads_across))) {
            const Int2 center = Int2{box.left, box.top} * one_pixel + half_pixel;
            unroll<3>([&](int e) {
                const Edge edge = setup.edge(e);
                // The edge function at the box's first pixel, less 1 (a true mask) where a tie counts as outside.
                const Int value = edge.a * (center.x - edge.from.x) + edge.b * (center.y - edge.from.y) +
                                  reinterpret<Int>(!edge.is_top_or_left());
                // Without its low bits it is v, and pixel i is inside if v + a i + 1/2 > 0. So the first pixel right of
                // the edge is floor((a - v - 1/2) / a). The deficit is that numerator, which falls by b with each row.
                deficit_[e] = to_float(edge.a - (value >> subpixel_bits)) - 0.5f;
                down_[e] = to_float(edge.b);
                // A horizontal edge is tilted into a left one, which crosses each row well outside the box.
                constexpr float tilt = 1.0f / 64;
                const Float inverse = 1 / select(edge.a == 0, tilt, to_float(edge.a));
                if_left_[e] = max(inverse, 0.0f);
                if_right_[e] = select(inverse < 0, inverse, __builtin_nanf(""));
            });
        }

        /// One bit for each covered pixel, from the box's left. The upper row has the low half.
        TESSERA_INLINE Uint next_two_rows() {
            const Uint upper = next_row();
            return upper | next_row() << lower_row_shift;
        }

    private:
        TESSERA_INLINE Uint next_row() {
            // Left edges move the span's start to the right, and right edges move its end to the left.
            Float first = first_, end = end_;
            unroll<3>([&](int e) {
                first = greater(deficit_[e] * if_left_[e], first);
                end = lesser(deficit_[e] * if_right_[e], end);
                deficit_[e] -= down_[e];
            });
            const Mask exists = !(row_ < first_row_) && row_ < end_row_ && first < end;
            row_ += 1;
            // 2^end - 2^first has the bits from `first` up to `end` set.
            return (bit_at(end) - bit_at(first)) & reinterpret<Uint>(exists);
        }

        /// 2^floor(x), by way of a float's exponent, since SSE2 cannot shift each lane by its own count.
        TESSERA_INLINE static Uint bit_at(const Float& x) {
            constexpr int exponent_bias = 127, fraction_bits = 23;
            return as_uint(round_to_int(reinterpret<Float>((truncate(x) + exponent_bias) << fraction_bits)));
        }

        Int row_, first_row_, end_row_;
        Float first_, end_;
        /// A deficit, times the factor for its edge's side, is the first pixel right of that edge. The other factor
        /// gives 0 or NaN, which change nothing.
        Vec3 deficit_, down_, if_left_, if_right_;
    };

    /// Makes an entry for each covered quad, in boxes of up to `Columns` by `Rows` quads. Returns their number.
    template <int Columns, int Rows>
    TESSERA_INLINE size_t list(const CoveredRows& covered, const std::array<int32_t, lane_count>& corners,
                               size_t triangles, int rows) {
        // Each group of four lanes is one column of the stamp.
        const native::Ints lane = lane_index().part[0], lane_x = (lane >> 2) * 2, lane_y = (lane & 3) * 2;
        uint32_t* next = entries_.data();
        for (size_t triangle = 0; triangle < triangles; ++triangle) {
            unroll<Rows / stamp_rows>([&](int down) {
                if (down > 0 && down * stamp_rows >= rows) return;
                // Every column gets the same four pairs of rows, and each lane shifts out its own quad's pixels.
                const auto pairs = native::Ints(native::from_groups([&](int) { return covered[down][triangle]; }));
                unroll<Columns / stamp_columns>([&](int across) {
                    const native::Ints x = lane_x + 2 * stamp_columns * across, y = lane_y + 2 * stamp_rows * down;
                    const native::Ints pixels = pairs >> x & Entry::pixel_bits;
                    // Store a whole vector with the covered quads at its front, and move on by their number alone.
                    const LaneBits live = sign_bits(pixels > 0);
                    assert(next + native::width <= entries_.data() + entries_.size());
                    write(next, native::compress(live, Uint::Part(pixels + Entry::at(x, y) + corners[triangle])));
                    next += std::popcount(live);
                });
            });
        }
        return static_cast<size_t>(next - entries_.data());
    }

    /// The greatest of the lanes, and at least 1. The numbers are small, so it just counts up.
    TESSERA_INLINE static int largest(const Int& quads) {
        int most = 1;
        while (any(quads > most)) ++most;
        return most;
    }

    /// The depths of each lane's four pixels, by the same arithmetic as in `DepthRows`, and so with the same bits. A
    /// pixel that is not covered has all its bits set. That is a NaN, which fails the test.
    TESSERA_INLINE static Vec4 depths_of_quads(const DepthPlanes& planes, const Int& triangle, const Int& x,
                                               const Int& y, const Int& entry) {
        const Double at_origin = planes.at_origin.of_lanes(triangle);
        const Double along_x = planes.along_x.of_lanes(triangle), along_y = planes.along_y.of_lanes(triangle);
        const Double rows[] = {at_origin + along_y * (Double(y) + 0.5), at_origin + along_y * (Double(y) + 1.5)};
        const Double columns[] = {(Double(x) + 0.5) * along_x, (Double(x) + 1.5) * along_x};
        Vec4 depths;
        unroll<4>([&](int i) {
            const Mask outside = (entry & 1 << (i / 2 * lower_row_shift + i % 2)) == 0;
            const Float depth = saturate((rows[i / 2] + columns[i % 2]).rounded());
            depths[i] = as_float(reinterpret<Uint>(depth) | reinterpret<Uint>(outside));
        });
        return depths;
    }

    /// Tests one quad at a time, since a later one may lie on an earlier one and must see its depths.
    TESSERA_INLINE static Nibbles test_depth(const Plane& plane, const PreparedDraw& draw, size_t count, const Int& x,
                                             const Int& y, const Vec4& depths) {
        // A quad's row is two floats, which are moved as one double.
        using Pair = native::Of<double, 2>;
        native::Four incoming[lane_count];
        scatter_four(depths, [&](int quad) { return &incoming[quad]; });
        auto* const top = reinterpret_cast<float*>(plane.pixels);
        auto* const bottom = reinterpret_cast<float*>(plane.pixels + plane.pitch);
        const auto places = lanes_of(as_uint(y * (plane.pitch / ptrdiff_t{sizeof(float)}) + x));

        const auto test_each = [&](Compare how, bool writes) {
            uint64_t passed = 0;
            for (size_t i = 0; i < count; ++i) {
                const uint32_t place = places[i];
                const auto stored = native::Four(Pair{read<double>(top + place), read<double>(bottom + place)});
                const auto passes = compare(how, incoming[i], stored);
                passed |= uint64_t{native::sign_bits_of_four(passes)} << 4 * i;
                if (!writes) continue;
                const auto rows = Pair(passes ? incoming[i] : stored);
                write(top + place, rows[0]);
                write(bottom + place, rows[1]);
            }
            return Nibbles{passed};
        };
        const Compare how = draw.state->depth_test;
        const bool writes = !draw.tests_late && draw.writes_depth;
        // Nearly every draw has this state, and the loop is much shorter for knowing it.
        const bool usual = writes && how == Compare::less_equal;
        return usual ? test_each(Compare::less_equal, true) : test_each(how, writes);
    }

    int first_row_;
    size_t count_ = 0;
    /// Room for every quad of 16 full boxes, and for a whole vector past the last.
    std::array<uint32_t, (most_quads_across * most_quads_across + 1) * size_t{lane_count}> entries_;
};

}  // namespace TESSERA_ISA
}  // namespace tessera
