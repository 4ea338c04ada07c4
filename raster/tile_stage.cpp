// Both shading paths live here. Rasterizing settles depth and stencil in submission order, and queues the blocks that
// pass. The ordered path shades that queue as it stands. The visibility-first path first takes out every sample that
// a later opaque block covers, so that each is shaded once. What reaches the target is the same.
#include "raster/tile_stage.h"

#include "core/lanes.h"

namespace tessera {
namespace {

/// Primitives are rasterized this many at a time, between looks at the queue's length.
constexpr size_t primitives_per_step = 32;
/// Bounds a tile's memory, however deep the overdraw.
constexpr size_t longest_queue = 16384;
/// A draw that tests late writes depth only as it is shaded, and until then its early test rejects less.
constexpr size_t longest_late_queue = 256;

}  // namespace

void TileStage::draw_tile(const TileWork& work, int column, int row) {
    const RasterTarget target{work.framebuffer, intersection(work.grid.tile(column, row), work.framebuffer.whole()),
                              queue_, counts_};
    queue_.blocks.clear();  // A shader's exception may have left some.
    queue_.primitives.clear();

    const PreparedDraw* previous = nullptr;
    for (const Chunk& chunk : work.chunks) {
        pick_primitives(chunk, column, row);
        for (std::span<const uint32_t> rest = picked_.all(); !rest.empty();) {
            const uint32_t draw_index = chunk.primitives[rest.front()].draw;
            const PreparedDraw& draw = work.draws[draw_index];
            size_t count = 1;
            while (count < std::min(rest.size(), primitives_per_step) &&
                   chunk.primitives[rest[count]].draw == draw_index)
                ++count;

            // The next draw's tests must see all that a late draw's have written.
            if (previous != &draw && previous != nullptr && previous->tests_late) shade_queue(work, target.tile);
            previous = &draw;
            rasterize(target, draw, chunk, rest.first(count));
            if (queue_.blocks.size() >= (draw.tests_late ? longest_late_queue : longest_queue))
                shade_queue(work, target.tile);
            rest = rest.subspan(count);
        }
    }
    shade_queue(work, target.tile);
}

void TileStage::pick_primitives(const Chunk& chunk, int column, int row) {
    picked_.clear();
    const uint32_t start = chunk.row_starts[row], end = chunk.row_starts[row + 1];
    uint32_t* const first_picked = picked_.spare(end - start);
    uint32_t* next_picked = first_picked;
    for (uint32_t first = start; first < end; first += lane_count) {
        const uint32_t* entries = &chunk.bin_entries[first];
        const Int entry = as_int(load_lanes(entries));
        const Mask here = BinEntry::first_column(entry) <= column && BinEntry::last_column(entry) >= column &&
                          lane_index() < end - first;
        for_each_lane(sign_bits(here), [&](int lane) { *next_picked++ = BinEntry::primitive(entries[lane]); });
    }
    picked_.grow(static_cast<size_t>(next_picked - first_picked));
}

/// Walks the queue from its end, so that each block meets the union of the opaque blocks after it.
void TileStage::remove_hidden(const Rect& tile) {
    const size_t columns = (tile.width + block_width - 1) / block_width;
    hidden_.assign(columns * ((tile.height + 1) / block_height), {});
    const std::span<Block> blocks = queue_.blocks.all();
    for (auto block = blocks.rbegin(); block != blocks.rend(); ++block) {
        Coverage& hidden = hidden_[static_cast<size_t>(block->y - tile.y) / block_height * columns +
                                   static_cast<size_t>(block->x - tile.x) / block_width];
        block->coverage = block->coverage & ~hidden;
        if (queue_.primitives[block->primitive].draw->opaque) hidden = hidden | block->coverage;
    }
    size_t kept = 0;
    for (const Block& block : blocks) {
        blocks[kept] = block;
        kept += block.coverage.empty() ? 0 : 1;
    }
    queue_.blocks.truncate(kept);
}

void TileStage::shade_queue(const TileWork& work, const Rect& tile) {
    const std::span<const PrimitiveSetup> primitives = queue_.primitives.all();
    if (primitives.empty()) return;
    const auto is_opaque = [](const PrimitiveSetup& primitive) { return primitive.draw->opaque; };
    if (work.visibility_first && std::ranges::any_of(primitives.subspan(1), is_opaque)) remove_hidden(tile);
    fragment_stage_.shade(work.framebuffer, queue_, work.visibility_first, counts_);
    queue_.blocks.clear();
    queue_.primitives.clear();
}

}  // namespace tessera
