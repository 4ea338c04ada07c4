// Turns a draw's queued blocks into batches. A quad is live if it has a covered pixel, and a block is whole if all four
// of its quads are live. A whole block is a batch as it stands. The live quads of other blocks wait in a list, and are
// shaded four at a time, so that small triangles still fill their batches.
#pragma once

#include <cassert>

#include "raster/fragments/batch_shader.h"

namespace tessera {
inline namespace TESSERA_ISA {

/// `keeps_order` is false only where no two of the blocks share a sample, so that any order gives the same result.
template <bool Multisampled>
class QuadPacker {
public:
    QuadPacker(BatchShader& shader, const FragmentQueue& queue, bool keeps_order)
        : shader_(shader),
          blocks_(queue.blocks.data()),
          samples_(queue.samples.data()),
          primitives_(queue.primitives.data()),
          keeps_order_(keeps_order) {}

    /// Takes the queue's blocks from `index` up to `end`.
    [[gnu::flatten]] void shade(uint32_t index, uint32_t end) {
        size_t count = 0;  // Of the waiting quads.
        while (index != end) {
            const Block& block = blocks_[index];
            // Is the block whole? Fold the bottom row onto the top, and each quad's right column onto its left.
            const uint32_t columns = block.pixels() | block.pixels() >> block_width;
            if (constexpr uint32_t each_quad = 0b01'01'01'01; ((columns | columns >> 1) & each_quad) == each_quad) {
                // Waiting quads go first, unless all are of this block's primitive, which never overlaps itself.
                if (keeps_order_ && count > 0 && block_of(waiting_[0]).primitive() != block.primitive())
                    count = shade_waiting(count, 1);
                index += shade_whole(index, end);
                continue;
            }
            // Otherwise look at up to four blocks at once, a quad in each lane, and stop before the first whole one.
            constexpr LaneBits first_quad_of_each = 0x1111;
            const uint32_t available = std::min<uint32_t>(blocks_at_once, end - index);
            const LaneBits live = live_quads(index, available),
                           whole = live & live >> 1 & live >> 2 & live >> 3 & first_quad_of_each;
            int lanes = lane_count;
            if (whole != 0 || available < blocks_at_once) {
                lanes = std::countr_zero(whole | 1U << available * Batch::quads);
                asm volatile("");  // Keeps this a branch, so the next round can start before this one is done.
            }
            // Add their live quads to the list, and shade full batches once it has no room for another round.
            assert(lanes >= Batch::quads && count + lane_count <= waiting_.size());
            count +=
                store_where(live & ((1U << lanes) - 1), &waiting_[count], as_uint(lane_index()) + index * Batch::quads);
            index += lanes / Batch::quads;
            if (count + lane_count > waiting_.size()) count = shade_waiting(count, Batch::quads);
        }
        shade_waiting(count, 1);
    }

private:
    static constexpr uint32_t blocks_at_once = lane_count / Batch::quads;

    /// A block's index times four, plus the quad's place in it.
    using Quad = uint32_t;

    const Block& block_of(Quad quad) const { return blocks_[quad / Batch::quads]; }
    Coverage coverage_of(Quad quad) const {
        const int place = static_cast<int>(quad % Batch::quads);
        return Multisampled ? samples_[quad / Batch::quads].quad(place)
                            : Coverage::of_sample(0, block_of(quad).pixels() >> 2 * place & first_quad_pixels);
    }

    /// A bit for each live quad of four blocks. If fewer are `available`, the last one stands in for the rest.
    LaneBits live_quads(uint32_t first, uint32_t available) const {
        // Give each group of four lanes the low word of one block, which starts with its pixels.
        const Uint pixels = native::from_parts<Uint>([&](int p) {
            return Uint::Part(native::from_groups([&](int group) {
                const uint32_t block = std::min<uint32_t>(p * native::width / 4 + group, available - 1);
                return native::Four(read<uint32_t>(blocks_ + first + block) + native::Of<uint32_t, 4>{});
            }));
        });
        // Each lane then looks at its own quad's.
        return sign_bits((pixels & from_lanes<uint32_t>([](int lane) { return first_quad_pixels << lane % 4 * 2; })) !=
                         0);
    }

    /// Shades the whole block at `index` and, in a blit, those that follow it. Returns how many it shaded.
    size_t shade_whole(uint32_t index, uint32_t end) {
        const Block& block = blocks_[index];
        const PrimitiveSetup& primitive = primitives_[block.primitive()];
        if (shader_.is_blit(primitive) && block.pixels() == all_lanes)
            return shader_.shade_blit(primitive, {&block, end - index}, Multisampled ? samples_ + index : nullptr);

        Batch& batch = shader_.next_batch();
        batch.primitives[0] = &primitive;
        batch.x[0] = block.x();
        batch.y[0] = block.y();
        batch.coverage = Multisampled ? samples_[index] : Coverage::of_sample(0, block.pixels());
        batch.packing = Packing::block;
        shader_.submit(block.pixels());
        return 1;
    }

    /// Shades batches for as long as at least `fewest` of the `count` quads wait, and returns how many are left.
    [[gnu::flatten, gnu::noinline]] size_t shade_waiting(size_t count, size_t fewest) {
        std::span<const Quad> rest(waiting_.data(), count);
        while (rest.size() >= fewest) {
            const std::span<const Quad> quads = quads_for_batch(rest);
            Batch& batch = shader_.next_batch();
            Coverage coverage;
            unroll<Batch::quads>([&](int q) {
                // Unused lanes copy a live quad, so that they too have a valid primitive and place.
                const bool used = static_cast<size_t>(q) < quads.size();
                const Quad quad = quads[used ? q : 0];
                const Block& block = block_of(quad);
                batch.primitives[q] = primitives_ + block.primitive();
                batch.x[q] = block.x() + 2 * static_cast<int>(quad % Batch::quads);
                batch.y[q] = block.y();
                if (used) coverage = coverage | coverage_of(quad).moved_to_quad(q);
            });
            batch.coverage = coverage;
            batch.packing = Packing::quads;
            shader_.submit(Multisampled ? coverage.pixels() : coverage.sample(0));
            rest = rest.subspan(quads.size());
        }
        // Move what is left to the front of the list.
        for (size_t i = 0; i < rest.size(); ++i) waiting_[i] = rest[i];
        return rest.size();
    }

    /// A batch reads its targets once and writes them once, so it ends before a quad that overlaps an earlier one.
    std::span<const Quad> quads_for_batch(std::span<const Quad> rest) const {
        const std::span quads = rest.first(std::min<size_t>(Batch::quads, rest.size()));
        if (!keeps_order_) return quads;
        for (size_t later = 1; later < quads.size(); ++later) {
            for (const Quad earlier : quads.first(later)) {
                const Quad quad = quads[later];
                const Block &a = block_of(earlier), &b = block_of(quad);
                if ((earlier ^ quad) % Batch::quads == 0 && a.x() == b.x() && a.y() == b.y() &&
                    !(coverage_of(earlier) & coverage_of(quad)).empty())
                    return quads.first(later);
            }
        }
        return quads;
    }

    BatchShader& shader_;
    const Block* blocks_;
    const Coverage* samples_;
    const PrimitiveSetup* primitives_;
    bool keeps_order_;
    std::array<Quad, 64> waiting_;
};

}  // namespace TESSERA_ISA
}  // namespace tessera
