#pragma once

#include "raster/device/tile_stage.h"
#include "raster/geometry/chunk_builder.h"
#include "raster/transfer/transfer.h"

namespace tessera {

/// Clears, then draws, all to the same targets, with nothing between them that reads those.
struct RenderPass {
    Framebuffer framebuffer;
    std::vector<Fill> color_fills, depth_fills;  ///< `depth_fills` has those of the stencil too.
    std::span<const PreparedDraw> draws;
    std::vector<uint32_t> primitive_counts;  ///< For each draw. One that can reach no pixel has none.
    int largest_vertex = 0;                  ///< Of any draw, in floats.
    /// For shaders that write memory: it runs on one thread and in tiles of one size, so that they do so in one order.
    bool in_order = false;
};

/// Runs a pass in waves: chunks of primitives are shaded and binned in parallel until they fill the wave's memory,
/// and then the tiles draw them in parallel.
class PassRunner {
public:
    /// `progress` is told how much of the pass is done.
    WorkCounts run(const RenderPass& pass, const DeviceOptions& options, const std::function<void(double)>& progress);

    /// Memory for a pass's draws, which lasts until the next call.
    PreparedDraw* room_for_draws(size_t count) { return draws_.spare(count); }

private:
    class Cutter;

    size_t bin_wave(const RenderPass& pass, const TileGrid& grid, Cutter& cutter);

    ScratchArray<PreparedDraw> draws_;
    std::vector<Chunk> chunks_;
    WaveMemory memory_;
    std::vector<ChunkBuilder> chunk_builders_;
    std::vector<TileStage> tile_stages_;
};

}  // namespace tessera
