// Both shading paths live here. Rasterizing settles depth and stencil in submission order, and queues the blocks that
// pass. The ordered path shades that queue as it stands. The visibility-first path first takes out every sample that
// a later opaque block covers, so that each is shaded once. What reaches the target is the same.
#include "raster/tile_stage.h"

#include "core/lanes.h"

namespace tessera {
namespace {

/// Bounds a tile's memory, however deep the overdraw.
constexpr size_t longest_queue = 16384;
/// A draw that tests late writes depth only as it is shaded, and until then its early test rejects less.
constexpr size_t longest_late_queue = 256;

}  // namespace

void TileStage::draw_tile(const TileWork& work, int column, int row) {
    const RasterTarget target{work.framebuffer, intersection(work.grid.tile(column, row), work.framebuffer.whole()),
                              queue_, counts_};
    queue_.clear();  // A shader's exception may have left something.
    picked_.clear();
    for (const Chunk& chunk : work.chunks) pick_primitives(chunk, column, row);

    for (std::span<const Picked> rest = picked_.all(); !rest.empty();) {
        // The rasterizer takes as many primitives of one draw as there are lanes.
        const uint32_t draw_index = rest.front().primitive->draw;
        const PreparedDraw& draw = work.draws[draw_index];
        size_t count = 1;
        while (count < std::min<size_t>(rest.size(), lane_count) && rest[count].primitive->draw == draw_index) ++count;
        const std::span<const Picked> group = rest.first(count);
        rest = rest.subspan(count);
        for (const Picked& soon : rest.first(std::min<size_t>(rest.size(), lane_count))) {
            for (const uint32_t corner : soon.primitive->corners) __builtin_prefetch(soon.vertices + corner);
        }
        rasterizer_.rasterize(target, draw, group);

        // The next draw's tests must see all that a late draw's have written.
        const bool ends_late_draw = draw.tests_late && !rest.empty() && rest.front().primitive->draw != draw_index;
        const bool is_long = std::max(queue_.blocks.size(), queue_.primitives.size()) >=
                             (draw.tests_late ? longest_late_queue : longest_queue);
        if (ends_late_draw || is_long) shade_queue(work, target.tile);
    }
    shade_queue(work, target.tile);
}

void TileStage::pick_primitives(const Chunk& chunk, int column, int row) {
    const uint32_t start = chunk.row_starts[row], end = chunk.row_starts[row + 1];
    const Primitive* primitives = chunk.primitives.data();
    const float* vertices = chunk.vertices.data();
    Picked* const first_picked = picked_.spare(end - start);
    Picked* next_picked = first_picked;
    for (uint32_t first = start; first < end; first += lane_count) {
        const uint32_t* entries = &chunk.bin_entries[first];
        const Int entry = as_int(load_lanes(entries));
        const Mask here = BinEntry::first_column(entry) <= column && BinEntry::last_column(entry) >= column &&
                          lane_index() < end - first;
        for_each_lane(sign_bits(here), [&](int lane) {
            const Primitive* primitive = primitives + BinEntry::primitive(entries[lane]);
            __builtin_prefetch(primitive);
            *next_picked++ = {primitive, vertices};
        });
    }
    picked_.grow(static_cast<size_t>(next_picked - first_picked));
}

/// Walks the queue from its end, so that each block meets the union of the opaque blocks after it.
std::span<const Block> TileStage::visible_blocks(Rect tile) {
    const size_t columns = (tile.width + block_width - 1) / block_width;
    hidden_.assign(columns * ((tile.height + 1) / block_height), {});
    Coverage* const hidden_by_block = hidden_.data();
    Block *const first = queue_.blocks.data(), *const end = first + queue_.blocks.size();
    Block* kept = end;
    for (const Block* next = end; next != first;) {
        Block block = *--next;
        Coverage& hidden = hidden_by_block[static_cast<size_t>(block.y - tile.y) / block_height * columns +
                                           static_cast<size_t>(block.x - tile.x) / block_width];
        block.coverage = block.coverage & ~hidden;
        if (block.draw->opaque) hidden = hidden | block.coverage;
        kept[-1] = block;
        kept -= block.coverage.empty() ? 0 : 1;
    }
    return {kept, end};
}

void TileStage::shade_queue(const TileWork& work, const Rect& tile) {
    // A single primitive cannot hide itself.
    const bool may_hide = work.visibility_first && queue_.primitives.size() > 1;
    fragment_stage_.shade(work.framebuffer, may_hide ? visible_blocks(tile) : queue_.blocks.all(),
                          queue_.primitives.data(), work.visibility_first, counts_);
    queue_.clear();
}

}  // namespace tessera
