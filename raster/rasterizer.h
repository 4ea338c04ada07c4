#pragma once

#include <tessera/raster/device.h>

#include "raster/chunk.h"
#include "raster/fragment_queue.h"

namespace tessera {

/// The tile that is being rasterized, and where its fragments go.
struct RasterTarget {
    const Framebuffer& framebuffer;
    Rect tile;
    FragmentQueue& queue;
    WorkCounts& counts;
};

/// Finds the samples that primitives of one draw cover within the tile, runs the early depth and stencil tests on
/// them, and queues what is left for shading. `primitives` are indices into the chunk's.
void rasterize(const RasterTarget& target, const PreparedDraw& draw, const Chunk& chunk,
               std::span<const uint32_t> primitives);

}  // namespace tessera
