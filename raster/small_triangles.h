// The quick way through small triangles, which cover little of any block of 8x2 pixels. They are listed and tested quad
// by quad instead, and their edge functions fit 32 bits. Coverage and depth come out the same.
#pragma once

#include "core/pixel_memory.h"
#include "raster/compare.h"
#include "raster/triangle_setup.h"

namespace tessera {
inline namespace TESSERA_ISA {

class SmallTriangles {
public:
    /// A stamp is a square of quads, one for each lane.
    static constexpr int stamp_side = 4, most_stamps_across = 2, most_quads_across = stamp_side * most_stamps_across;

    TESSERA_INLINE static bool suit(const PreparedDraw& draw, const QuadBox& box) {
        const Compare test = draw.state->depth_test;
        const bool nan_fails = !draw.tests_depth || (test != Compare::always && test != Compare::not_equal);
        return nan_fails && !draw.tests_stencil &&
               all(max(box.columns, box.rows) <= most_quads_across && box.extent < 1 << 14);
    }

    /// Lists the quads that they cover, triangle by triangle.
    TESSERA_INLINE SmallTriangles(const TriangleSetup& setup, const QuadBox& box, const Rect& bounds, size_t triangles)
        : first_row_(bounds.y & -2) {
        const int columns = largest(box.columns), rows_of_quads = largest(box.rows);
        const int stamp_columns = columns > stamp_side ? 2 : 1, stamp_rows = rows_of_quads > stamp_side ? 2 : 1;
        RowWalker walker(setup, box, bounds);
        native::Four covered[lane_count][most_stamps_across];
        for (int stamp = 0; stamp < stamp_rows; ++stamp) {
            Vec4 rows{};
            unroll<stamp_side>([&](int i) {
                if (stamp * stamp_side + i < rows_of_quads) rows[i] = as_float(walker.next_two_rows(2 * columns));
            });
            scatter_four(rows, [&](int triangle) { return &covered[triangle][stamp]; });
        }

        const auto corners =
            lanes_of(Entry::at(box.left, box.top - first_row_) | lane_index() << Entry::triangle_shift);
        const Int lane_x = (lane_index() >> 2) * 2, lane_y = (lane_index() & 3) * 2;
        for (size_t triangle = 0; triangle < triangles; ++triangle) {
            for (int row = 0; row < stamp_rows; ++row) {
                const Uint rows = native::from_parts<Uint>(
                    [&](int) { return Uint::Part(native::from_groups([&](int) { return covered[triangle][row]; })); });
                for (int column = 0; column < stamp_columns; ++column) {
                    const Int pixels = as_int(rows >> 2 * stamp_side * column >> as_uint(lane_x)) & Entry::pixel_bits;
                    const Int place = Entry::at(lane_x + 2 * stamp_side * column, lane_y + 2 * stamp_side * row);
                    count_ += store_where(sign_bits(pixels != 0), &entries_[count_],
                                          as_uint(pixels + place + corners[triangle]));
                }
            }
        }
    }

    /// Tests the quads' depth, and queues those that pass. The triangles' set-ups are to follow the queue's last.
    TESSERA_INLINE bool emit(const RasterTarget& target, const PreparedDraw& draw, const DepthPlanes& planes) const {
        const bool tests = draw.tests_late ? draw.rejects_early : draw.tests_depth;
        Block* const first = target.queue.blocks.spare(count_ + lane_count);
        Tally passed{first};
        for (size_t done = 0; done < count_; done += lane_count) {
            const Mask exists = lane_index() < count_ - done;
            const Int entry = select(exists, as_int(load_lanes(&entries_[done])), 0);
            const Int x = entry >> 1 & 0x7ffe, y = (entry >> 17 & 0x1fe) + first_row_;
            const Int triangle = entry >> Entry::triangle_shift & (lane_count - 1);
            const Int pixels = ((entry & 0x3) | (entry >> 8 & 0x300)) << (x & (block_width - 1));

            std::array<Block, lane_count> blocks;
            store_block<sizeof(Block)>(reinterpret_cast<std::byte*>(&blocks), sizeof blocks / 2,
                                       {as_uint(pixels | (triangle + target.queue.primitives.size()) << 16),
                                        as_uint((x & -block_width) | y << 16)});
            const std::span quads(blocks.data(), std::min<size_t>(lane_count, count_ - done));
            if (tests) {
                test_depth(target.framebuffer.depth, draw, quads, x, y, depths_of_quads(planes, triangle, x, y, entry),
                           passed);
            } else {
                for (const Block& quad : quads) passed.add(quad);
            }
        }
        return target.take_blocks(draw, static_cast<size_t>(passed.next - first), passed.pixels, passed.pixels);
    }

private:
    /// A quad in one word: its covered pixels, and in the bits between those, its place and its triangle.
    struct Entry {
        static constexpr int pixel_bits = 0x0003'0003, triangle_shift = 28;

        /// Both are even, and `y` is below 512.
        TESSERA_INLINE static Int at(const Int& x, const Int& y) { return x << 1 | y << 17; }
    };

    struct Tally {
        Block* next;
        uint32_t pixels = 0;

        TESSERA_INLINE void add(const Block& block) {
            *next = block;
            next += block.pixels() != 0 ? 1 : 0;
            pixels += std::popcount(block.pixels());
        }
    };

    /// Steps each triangle's edge functions over the centres of its box's pixels.
    class RowWalker {
    public:
        TESSERA_INLINE RowWalker(const TriangleSetup& setup, const QuadBox& box, const Rect& bounds)
            : row_(box.top), first_row_(bounds.y), end_row_(min(box.top + 2 * box.rows, bounds.bottom())) {
            const Int2 center = Int2{box.left, box.top} * one_pixel + half_pixel;
            unroll<3>([&](int e) {
                const Edge edge = setup.edge(e);
                values_[e] = edge.a * (center.x - edge.from.x) + edge.b * (center.y - edge.from.y) +
                             as_int(reinterpret<Uint>(!edge.is_top_or_left()));
                right_[e] = edge.a << subpixel_bits;
                down_[e] = edge.b << subpixel_bits;
            });
            const auto bit_at = [&](int x) { return Int(1) << clamp(x - box.left, 0, 2 * most_quads_across); };
            in_bounds_ = as_uint(bit_at(bounds.right()) - bit_at(bounds.x));
        }

        /// One bit for each covered pixel, from the box's left. The upper row has the low half.
        TESSERA_INLINE Uint next_two_rows(int width) {
            const Uint upper = next_row(width);
            return upper | next_row(width) << 16;
        }

    private:
        TESSERA_INLINE Uint next_row(int width) {
            Int3 values = values_;
            Uint outside = 0;
            for (int x = 0; x < width; x += 2) {
                unroll<2>([&](int) {
                    outside = outside >> 1 | (as_uint(values.x | values.y | values.z) & 0x8000'0000);
                    values += right_;
                });
            }
            const Mask exists = row_ >= first_row_ && row_ < end_row_;
            values_ += down_;
            row_ += 1;
            return select(exists, ~outside >> (32 - width) & in_bounds_, 0);
        }

        Int3 values_, right_, down_;
        Int row_, first_row_, end_row_;
        Uint in_bounds_;
    };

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
            depths[i] = select((entry & 1 << (i / 2 * 16 + i % 2)) != 0,
                               saturate((rows[i / 2] + columns[i % 2]).rounded()), __builtin_nanf(""));
        });
        return depths;
    }

    /// One quad at a time, since a later one may lie on an earlier one.
    TESSERA_INLINE static void test_depth(const Plane& plane, const PreparedDraw& draw, std::span<const Block> quads,
                                          const Int& x, const Int& y, const Vec4& depths, Tally& passed) {
        using Pair = native::Of<double, 2>;
        static constexpr auto failed_in_every_quad = [] {
            std::array<uint16_t, 16> pixels{};
            for (int four = 0; four < 16; ++four)
                pixels[four] = static_cast<uint16_t>(~(((four & 3) | four >> 2 << 8) * 0b01'01'01'01));
            return pixels;
        }();
        native::Four incoming[lane_count];
        scatter_four(depths, [&](int quad) { return &incoming[quad]; });
        float *const top = reinterpret_cast<float*>(plane.pixels), *const bottom = reinterpret_cast<float*>(
                                                                       plane.pixels + plane.pitch);
        const auto places = lanes_of(as_uint(y * (plane.pitch / ptrdiff_t{sizeof(float)}) + x));

        const auto test_each = [&](Compare how, bool writes) {
            for (size_t i = 0; i < quads.size(); ++i) {
                const uint32_t place = places[i];
                const auto stored = native::Four(Pair{read<double>(top + place), read<double>(bottom + place)});
                const auto passes = compare(how, incoming[i], stored);
                Block quad = quads[i];
                quad.remove(failed_in_every_quad[native::sign_bits_of_four(passes)]);
                if (writes) {
                    const auto rows = Pair(passes ? incoming[i] : stored);
                    write(top + place, rows[0]);
                    write(bottom + place, rows[1]);
                }
                passed.add(quad);
            }
        };
        const Compare how = draw.state->depth_test;
        const bool writes = !draw.tests_late && draw.writes_depth;
        // Nearly every draw has this state, and the loop is a third shorter for knowing it.
        how == Compare::less_equal&& writes ? test_each(Compare::less_equal, true) : test_each(how, writes);
    }

    int first_row_;
    size_t count_ = 0;
    std::array<uint32_t, (most_quads_across * most_quads_across + 1) * size_t{lane_count}> entries_;
};

}  // namespace TESSERA_ISA
}  // namespace tessera
