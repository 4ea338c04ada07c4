// The quick way through small triangles, which cover little of any block of 8x2 pixels. They are listed and tested quad
// by quad instead, and their edge functions fit 32 bits. Coverage and depth come out the same.
#pragma once

#include "core/pixels/pixel_memory.h"
#include "raster/coverage/triangle_setup.h"
#include "raster/work/compare.h"

namespace tessera {
inline namespace TESSERA_ISA {

class SmallTriangles {
public:
    static constexpr int most_quads_across = 8;

    TESSERA_INLINE static bool suit(const PreparedDraw& draw, const QuadBox& box) {
        const Compare test = draw.state->depth_test;
        const bool nan_fails = !draw.tests_depth || (test != Compare::always && test != Compare::not_equal);
        return nan_fails && !draw.tests_stencil &&
               all(max(box.columns, box.rows) <= most_quads_across && box.extent < 1 << 14);
    }

    /// Lists the quads that they cover, triangle by triangle.
    TESSERA_INLINE SmallTriangles(const TriangleSetup& setup, const QuadBox& box, const Rect& bounds, size_t triangles)
        : first_row_(bounds.y & -2) {
        const int columns = largest(box.columns), rows = largest(box.rows);
        RowWalker walker(setup, box, bounds);
        CoveredRows covered;
        for (int top = 0; top < rows; top += stamp_rows) {
            Vec4 pairs;
            unroll<stamp_rows>([&](int i) { pairs[i] = as_float(top + i < rows ? walker.next_two_rows() : 0); });
            scatter_four(pairs, [&](int triangle) { return &covered[top / stamp_rows][triangle]; });
        }

        const auto corners =
            lanes_of(Entry::at(box.left, box.top - first_row_) | lane_index() << Entry::triangle_shift);
        count_ = columns <= stamp_columns && rows <= stamp_rows
                     ? list<stamp_columns, stamp_rows>(covered, corners, triangles, rows)
                 : columns <= most_quads_across / 2
                     ? list<most_quads_across / 2, most_quads_across>(covered, corners, triangles, rows)
                     : list<most_quads_across, most_quads_across>(covered, corners, triangles, rows);
    }

    /// Tests the quads' depth, and queues those that pass. The triangles' set-ups are to follow the queue's last.
    TESSERA_INLINE bool emit(const RasterTarget& target, const PreparedDraw& draw, const DepthPlanes& planes) const {
        const bool tests = draw.tests_late ? draw.rejects_early : draw.tests_depth;
        Block* const blocks = target.queue.blocks.spare(count_ + lane_count);
        size_t queued = 0;
        uint32_t pixels = 0;
        for (size_t done = 0; done < count_; done += lane_count) {
            const size_t count = std::min<size_t>(lane_count, count_ - done);
            const Int entry = select(lane_index() < count, as_int(load_lanes(&entries_[done])), 0);
            const Int x = entry >> 1 & 0x7ffe, y = (entry >> 17 & 0x1fe) + first_row_;
            const Int triangle = entry >> Entry::triangle_shift & (lane_count - 1);
            const Nibbles passed = tests ? test_depth(target.framebuffer.depth, draw, count, x, y,
                                                      depths_of_quads(planes, triangle, x, y, entry))
                                         : Nibbles::of((entry & 0x3) | (entry >> 14 & 0xc));
            pixels += std::popcount(passed.bits);

            const Int four = passed.spread(), in_block = ((four & 0x3) | (four & 0xc) << 6) << (x & (block_width - 1));
            queued += store_pairs_where(sign_bits(four > 0), blocks + queued,
                                        as_uint(in_block | (triangle + target.queue.primitives.size()) << 16),
                                        as_uint((x & -block_width) | y << 16));
        }
        return target.take_blocks(draw, queued, pixels, pixels);
    }

private:
    /// A stamp has a quad in each lane of one of the processor's vectors.
    static constexpr int stamp_rows = 4, stamp_columns = native::width / stamp_rows;

    /// For each row of stamps and each triangle: four pairs of rows, as `RowWalker` gives them.
    using CoveredRows = native::Four[most_quads_across / stamp_rows][lane_count];

    /// A quad in one word: its covered pixels, and in the bits between those, its place and its triangle.
    struct Entry {
        static constexpr int pixel_bits = 0x0003'0003, triangle_shift = 28;

        /// Both are even, and `y` is below 512.
        template <class T>
        TESSERA_INLINE static T at(const T& x, const T& y) {
            return x << 1 | y << 17;
        }
    };

    /// Four bits for each lane's quad: its upper pixels, then its lower ones.
    struct Nibbles {
        uint64_t bits = 0;

        TESSERA_INLINE static Nibbles of(const Int& fours) {
            const auto lanes = lanes_of(as_uint(fours));
            Nibbles all;
            unroll<lane_count>([&](int lane) { all.bits |= uint64_t{lanes[lane]} << 4 * lane; });
            return all;
        }
        TESSERA_INLINE Int spread() const {
            const Uint words = from_rows(static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32));
            return as_int(words >> as_uint(lane_column() * 4)) & 0xf;
        }
    };

    /// Finds the pixels of each triangle's box, row by row.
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
                const Int value = edge.a * (center.x - edge.from.x) + edge.b * (center.y - edge.from.y) +
                                  reinterpret<Int>(!edge.is_top_or_left());
                deficit_[e] = to_float(edge.a - (value >> subpixel_bits)) - 0.5f;
                down_[e] = to_float(edge.b);
                // A level edge counts as a left one, which lies far to one side or the other.
                const Float inverse = 1 / select(edge.a == 0, 1.0f / 64, to_float(edge.a));
                if_left_[e] = max(inverse, 0.0f);
                if_right_[e] = select(inverse < 0, inverse, __builtin_nanf(""));
            });
        }

        /// One bit for each covered pixel, from the box's left. The upper row has the low half.
        TESSERA_INLINE Uint next_two_rows() {
            const Uint upper = next_row();
            return upper | next_row() << 16;
        }

    private:
        TESSERA_INLINE Uint next_row() {
            Float first = first_, end = end_;
            unroll<3>([&](int e) {
                first = greater(deficit_[e] * if_left_[e], first);
                end = lesser(deficit_[e] * if_right_[e], end);
                deficit_[e] -= down_[e];
            });
            const Mask exists = !(row_ < first_row_) && row_ < end_row_ && first < end;
            row_ += 1;
            return (bit_at(end) - bit_at(first)) & reinterpret<Uint>(exists);
        }

        /// 2^floor(x), by way of a float's exponent, since SSE2 cannot shift each lane by its own count.
        TESSERA_INLINE static Uint bit_at(const Float& x) {
            return as_uint(round_to_int(reinterpret<Float>((truncate(x) + 127) << 23)));
        }

        Int row_, first_row_, end_row_;
        Float first_, end_;
        /// A deficit, times the factor for its edge's side, is the first pixel right of that edge. The other factor
        /// gives 0 or NaN, which change nothing.
        Vec3 deficit_, down_, if_left_, if_right_;
    };

    /// Makes an entry of each covered quad, in boxes of up to this many. Returns their number.
    template <int Columns, int Rows>
    TESSERA_INLINE size_t list(const CoveredRows& covered, const std::array<int32_t, lane_count>& corners,
                               size_t triangles, int rows) {
        const native::Ints lane = lane_index().part[0], lane_x = (lane >> 2) * 2, lane_y = (lane & 3) * 2;
        uint32_t* next = entries_.data();
        for (size_t triangle = 0; triangle < triangles; ++triangle) {
            unroll<Rows / stamp_rows>([&](int down) {
                if (down > 0 && down * stamp_rows >= rows) return;
                const auto pairs = native::Ints(native::from_groups([&](int) { return covered[down][triangle]; }));
                unroll<Columns / stamp_columns>([&](int across) {
                    const native::Ints x = lane_x + 2 * stamp_columns * across, y = lane_y + 2 * stamp_rows * down;
                    const native::Ints pixels = pairs >> x & Entry::pixel_bits;
                    const LaneBits live = sign_bits(pixels > 0);
                    write(next, native::compress(live, Uint::Part(pixels + Entry::at(x, y) + corners[triangle])));
                    next += std::popcount(live);
                });
            });
        }
        return static_cast<size_t>(next - entries_.data());
    }

    TESSERA_INLINE static int largest(const Int& quads) {
        int most = 1;
        while (any(quads > most)) ++most;
        return most;
    }

    /// As `DepthRows`, with a quad in each lane. A pixel that is not covered gets NaN, which fails the test.
    TESSERA_INLINE static Vec4 depths_of_quads(const DepthPlanes& planes, const Int& triangle, const Int& x,
                                               const Int& y, const Int& entry) {
        const Double at_origin = planes.at_origin.of_lanes(triangle);
        const Double along_x = planes.along_x.of_lanes(triangle), along_y = planes.along_y.of_lanes(triangle);
        const Double rows[] = {at_origin + along_y * (Double(y) + 0.5), at_origin + along_y * (Double(y) + 1.5)};
        const Double columns[] = {(Double(x) + 0.5) * along_x, (Double(x) + 1.5) * along_x};
        Vec4 depths;
        unroll<4>([&](int i) {
            const Mask outside = (entry & 1 << (i / 2 * 16 + i % 2)) == 0;
            const Float depth = saturate((rows[i / 2] + columns[i % 2]).rounded());
            depths[i] = as_float(reinterpret<Uint>(depth) | reinterpret<Uint>(outside));
        });
        return depths;
    }

    /// One quad at a time, since a later one may lie on an earlier one.
    TESSERA_INLINE static Nibbles test_depth(const Plane& plane, const PreparedDraw& draw, size_t count, const Int& x,
                                             const Int& y, const Vec4& depths) {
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
    std::array<uint32_t, (most_quads_across * most_quads_across + 1) * size_t{lane_count}> entries_;
};

}  // namespace TESSERA_ISA
}  // namespace tessera
