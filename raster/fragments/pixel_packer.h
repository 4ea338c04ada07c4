// The quick way to shade triangles of a pixel or two, whose quads are mostly helper lanes. Those serve derivatives
// alone, so a shader that takes none can have a whole block in one batch, with another primitive in each lane.
//
// First `collect` notes, for every pixel of the tile, which primitive covers it. Then `shade` goes through the tile's
// places for a block, and makes one batch of each that has a covered pixel.
#pragma once

#include <cassert>

#include "raster/fragments/batch_shader.h"

namespace tessera {
inline namespace TESSERA_ISA {

/// Only for targets without multisampling, and for an opaque draw whose hidden pixels have been taken out, so that no
/// two blocks share a pixel.
class PixelPacker {
public:
    /// A quick guess from the counts alone: there are many blocks, and few for each primitive.
    static bool may_suit(std::span<const Block> blocks) {
        constexpr size_t fewest = 64, most_per_primitive = 8;
        return blocks.size() >= fewest &&
               blocks.size() <= most_per_primitive * (blocks.back().primitive() - blocks.front().primitive());
    }

    /// Finds the primitive of each pixel. Returns false if quads would be quicker.
    [[gnu::flatten]] bool collect(const Rect& tile, std::span<const Block> blocks) {
        const BlockGrid grid(tile);
        covered_.assign(grid.size(), 0);
        Owners* const owners = owners_.spare(grid.size());
        uint16_t* const covered = covered_.data();
        in_turns(blocks, [&](Block block) {
            const size_t index = grid.index_of(block);
            const auto pixels = static_cast<uint16_t>(block.pixels());
            assert((covered[index] & pixels) == 0);
            covered[index] |= pixels;
            // Write the block's primitive into the lanes of its pixels, and leave the others as they are.
            const Row own_bit{1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
            Row& row = owners[index].of_pixels;
            row = (own_bit & pixels) == 0 ? row : static_cast<uint16_t>(block.primitive());
        });
        // A batch of 16 primitives costs about as much as two batches of quads. These blocks have about one live quad
        // each, so it pays where the average place has two batches' worth of them.
        const size_t places = covered_.size() - std::ranges::count(covered_, 0);
        return blocks.size() >= places * 2 * Batch::quads;
    }

    /// Shades what was collected.
    [[gnu::flatten]] void shade(BatchShader& shader, const Rect& tile, const PrimitiveSetup* primitives) const {
        size_t index = 0;
        for (int y = tile.y; y < tile.bottom(); y += block_height) {
            for (int x = tile.x; x < tile.right(); x += block_width, ++index) {
                if (covered_[index] == 0) continue;
                Batch& batch = shader.next_batch();
                const Row& owners = owners_[index].of_pixels;
                unroll<lane_count>([&](int lane) { batch.primitives[lane] = primitives + owners[lane]; });
                // Unused lanes take the first covered pixel's primitive, so that they too have a valid one.
                for_each_lane(covered_[index] ^ all_lanes, [&](int lane) {
                    batch.primitives[lane] = batch.primitives[std::countr_zero(covered_[index])];
                });
                batch.x[0] = x;
                batch.y[0] = y;
                batch.coverage = Coverage::of_sample(0, covered_[index]);
                batch.packing = Packing::pixels;
                shader.submit(covered_[index]);
            }
        }
    }

private:
    using Row = native::Of<uint16_t, lane_count>;
    struct alignas(sizeof(Row)) Owners {
        Row of_pixels;
    };

    /// Visits the four quarters of the list in turns. Neighbours in the list mostly share a place, so in plain order
    /// each would wait for the store of the one before it.
    template <class Visit>
    static void in_turns(std::span<const Block> blocks, Visit visit) {
        constexpr int ways = 4;
        const size_t each = blocks.size() / ways;
        for (size_t i = 0; i < each; ++i) unroll<ways>([&](int way) { visit(blocks[way * each + i]); });
        for (const Block block : blocks.subspan(ways * each)) visit(block);
    }

    // For each place of the BlockGrid: its pixels, and the primitive of each.
    std::vector<uint16_t> covered_;
    ScratchArray<Owners> owners_;
};

}  // namespace TESSERA_ISA
}  // namespace tessera
