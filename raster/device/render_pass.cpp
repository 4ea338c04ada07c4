#include "raster/device/render_pass.h"

#include "core/parallel/parallel.h"

namespace tessera {
namespace {

/// Every tile looks into every chunk, even one whose primitives were all culled.
constexpr size_t most_chunks_per_wave = 256;
/// Starting on a draw costs about as much as this many primitives.
constexpr uint32_t cost_of_segment = 16;
/// So few primitives take time only if they are large, and those run faster through memory in strips than in tiles.
constexpr uint64_t most_primitives_for_strips = 64;
/// A strip is as wide as the target, and this many times lower than a tile.
constexpr int strips_per_tile = 8;
/// Tiles decide the order in which fragments write memory, so such a pass ignores the device's tile size.
constexpr int tile_size_in_order = 64;

void run_tasks(const RenderPass& pass, size_t count, const std::function<void(size_t index, int worker)>& task) {
    if (!pass.in_order) return parallel_for(count, task);
    for (size_t index = 0; index < count; ++index) task(index, 0);
}

/// A chunk's size if no primitive is culled or shares a vertex, and each reaches every row. Only clipping adds more.
size_t most_chunk_bytes(const RenderPass& pass, const TileGrid& grid) {
    const size_t vertices = 3 * sizeof(float) * pass.largest_vertex, bins = sizeof(uint32_t) * (1 + grid.rows);
    return primitives_per_chunk * (sizeof(Primitive) + vertices + bins);
}

}  // namespace

/// Cuts a pass's draws into chunks. It goes by counts alone, so the chunks are the same for any number of threads.
class PassRunner::Cutter {
public:
    explicit Cutter(std::span<const uint32_t> primitive_counts) : counts_(primitive_counts) {}

    bool done() const { return draw_ == counts_.size(); }
    uint64_t primitives_cut() const { return cut_; }

    void cut(std::vector<Segment>& segments) {
        segments.clear();
        for (uint32_t used = 0; !done() && used < primitives_per_chunk;) {
            const uint32_t left = counts_[draw_] - next_, count = std::min(left, primitives_per_chunk - used);
            if (count > 0) segments.push_back({draw_, next_, count});
            used += count + cost_of_segment;
            cut_ += count;
            next_ += count;
            if (count == left) {
                ++draw_;
                next_ = 0;
            }
        }
    }

private:
    std::span<const uint32_t> counts_;
    uint32_t draw_ = 0, next_ = 0;
    uint64_t cut_ = 0;
};

WorkCounts PassRunner::run(const RenderPass& pass, const DeviceOptions& options,
                           const std::function<void(double)>& progress) {
    chunk_builders_.resize(worker_count());
    tile_stages_.resize(worker_count());
    for (TileStage& stage : tile_stages_) stage.take_counts();  // A pass that threw may have left some.

    uint64_t primitives = 0;
    for (const uint32_t count : pass.primitive_counts) primitives += count;
    const int tile_size = pass.in_order ? tile_size_in_order : options.tile_size;
    // Tiles twice as wide as high suit the prefetcher. Other shapes are no quicker.
    const TileGrid grid = primitives <= most_primitives_for_strips
                              ? TileGrid(pass.framebuffer, max_image_size, tile_size / strips_per_tile)
                              : TileGrid(pass.framebuffer, 2 * tile_size, tile_size);

    Cutter cutter(pass.primitive_counts);
    std::vector<uint8_t> is_cleared(static_cast<size_t>(grid.columns) * grid.rows);
    do {
        const size_t chunk_count = bin_wave(pass, grid, cutter);
        const TileWork work{pass.framebuffer, pass.draws, std::span(chunks_).first(chunk_count), grid,
                            options.visibility_first && !pass.in_order};
        run_tasks(pass, is_cleared.size(), [&](size_t tile, int worker) {
            const int column = static_cast<int>(tile) % grid.columns, row = static_cast<int>(tile) / grid.columns;
            TileStage& stage = tile_stages_[worker];
            const bool has_work = stage.pick_primitives(work, column, row);
            // A tile is cleared just before its first draw, which then finds it in the cache, or else in the last wave.
            const bool clears = (has_work || cutter.done()) && std::exchange(is_cleared[tile], 1) == 0;
            const Rect rect = grid.tile(column, row);
            const auto due = [&](std::span<const Fill> fills) { return fills.first(clears ? fills.size() : 0); };
            for (const Fill& fill : due(pass.depth_fills)) fill.apply(rect);
            stage.draw_picked(work, rect, due(pass.color_fills));
        });
        if (primitives > 0) progress(static_cast<double>(cutter.primitives_cut()) / static_cast<double>(primitives));
    } while (!cutter.done());

    WorkCounts counts;
    for (TileStage& stage : tile_stages_) counts += stage.take_counts();
    return counts;
}

/// Cuts, shades and bins the chunks of one wave, and returns their number.
size_t PassRunner::bin_wave(const RenderPass& pass, const TileGrid& grid, Cutter& cutter) {
    const size_t chunk_bytes = most_chunk_bytes(pass, grid);
    memory_.clear();
    size_t count = 0;
    const auto can_cut = [&] { return !cutter.done() && count < most_chunks_per_wave; };
    // Each step takes the chunks that are sure to fit. Most need far less, which leaves room for another step.
    while (can_cut() && memory_.bytes_left() >= WaveMemory::capacity / 4) {
        const size_t first = count, end = first + std::max<size_t>(1, memory_.bytes_left() / chunk_bytes);
        for (; can_cut() && count < end; ++count) {
            if (count == chunks_.size()) chunks_.emplace_back();
            cutter.cut(chunks_[count].segments);
        }
        run_tasks(pass, count - first, [&](size_t index, int worker) {
            chunk_builders_[worker].process(chunks_[first + index], pass.draws, grid, pass.framebuffer.samples,
                                            memory_);
        });
    }
    return count;
}

}  // namespace tessera
