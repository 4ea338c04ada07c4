#include "raster/render_pass.h"

#include "core/parallel.h"

namespace tessera {
namespace {

/// Each further wave brings the targets through the cache again, so this is as large as the limit on memory allows.
constexpr size_t wave_bytes = size_t{40} << 20;
constexpr size_t most_reserved_bytes = size_t{48} << 20;
/// Chunks are binned this many at a time, between looks at the budget.
constexpr size_t chunks_per_step = 32;
/// Every tile looks into every chunk, even one whose primitives were all culled.
constexpr size_t most_chunks_per_wave = 256;
/// Starting on a draw costs about as much as this many primitives.
constexpr uint32_t cost_of_segment = 16;
/// So few primitives take time only if they are large, and those run faster through memory in strips than in tiles.
constexpr uint64_t most_primitives_for_strips = 64;

}  // namespace

/// Cuts a pass's draws into chunks, by counts alone.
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
    geometry_stages_.resize(worker_count());
    tile_stages_.resize(worker_count());
    for (TileStage& stage : tile_stages_) stage.take_counts();

    uint64_t primitives = 0;
    for (const uint32_t count : pass.primitive_counts) primitives += count;
    const TileGrid grid = primitives <= most_primitives_for_strips
                              ? TileGrid(pass.framebuffer, max_image_size, options.tile_size / 8)
                              : TileGrid(pass.framebuffer, 2 * options.tile_size, options.tile_size);

    Cutter cutter(pass.primitive_counts);
    std::vector<uint8_t> is_cleared(static_cast<size_t>(grid.columns) * grid.rows);
    do {
        const size_t chunk_count = bin_wave(pass, grid, cutter);
        const TileWork work{pass.framebuffer, pass.draws, std::span(chunks_).first(chunk_count), grid,
                            options.visibility_first};
        parallel_for(is_cleared.size(), [&](size_t tile, int worker) {
            const int column = static_cast<int>(tile) % grid.columns, row = static_cast<int>(tile) / grid.columns;
            TileStage& stage = tile_stages_[worker];
            const bool has_work = stage.pick_primitives(work, column, row);
            // Clearing just before its first draw leaves the tile in the cache for that.
            const bool clears = (has_work || cutter.done()) && std::exchange(is_cleared[tile], 1) == 0;
            const Rect rect = grid.tile(column, row);
            const auto due = [&](std::span<const Fill> fills) { return fills.first(clears ? fills.size() : 0); };
            for (const Fill& fill : due(pass.depth_fills)) fill.apply(rect);
            stage.draw_picked(work, rect, due(pass.color_fills));
        });
        trim_chunks();
        if (primitives > 0) progress(static_cast<double>(cutter.primitives_cut()) / static_cast<double>(primitives));
    } while (!cutter.done());

    WorkCounts counts;
    for (TileStage& stage : tile_stages_) counts += stage.take_counts();
    return counts;
}

size_t PassRunner::bin_wave(const RenderPass& pass, const TileGrid& grid, Cutter& cutter) {
    size_t count = 0, bytes = 0, step_bytes = 0;
    // The next step will most likely need as much as the last.
    while (!cutter.done() && bytes + step_bytes <= wave_bytes && count < most_chunks_per_wave) {
        const size_t first = count;
        for (; !cutter.done() && count < first + chunks_per_step; ++count) {
            if (count == chunks_.size()) chunks_.emplace_back();
            cutter.cut(chunks_[count].segments);
        }
        parallel_for(count - first, [&](size_t index, int worker) {
            geometry_stages_[worker].process(chunks_[first + index], pass.draws, grid, pass.framebuffer.samples);
        });
        step_bytes = 0;
        for (size_t index = first; index < count; ++index) step_bytes += chunks_[index].bytes();
        bytes += step_bytes;
    }
    return count;
}

/// Each chunk keeps the most memory that it ever needed, which over many waves could add up to many budgets.
void PassRunner::trim_chunks() {
    size_t reserved = 0;
    for (const Chunk& chunk : chunks_) reserved += chunk.reserved_bytes();
    if (reserved > most_reserved_bytes) chunks_.clear();
}

}  // namespace tessera
