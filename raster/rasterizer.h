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

/// A primitive that a tile has picked from a chunk, with that chunk's vertices.
struct Picked {
    const Primitive* primitive;
    const float* vertices;

    const float* corner(int index) const { return vertices + primitive->corners[index]; }
};

/// Finds the samples that primitives cover within a tile, runs the early depth and stencil tests on them, and queues
/// what is left for shading.
class Rasterizer {
public:
    /// Takes up to 16 primitives, all of one draw.
    void rasterize(const RasterTarget& target, const PreparedDraw& draw, std::span<const Picked> primitives);

    /// A block that a triangle may cover.
    struct Visit {
        uint16_t x, y;
        uint16_t triangle;
        uint16_t first_span;  ///< Counted in rows of spans.
    };

private:
    template <bool Multisampled>
    void rasterize_triangles(const RasterTarget& target, const PreparedDraw& draw, std::span<const Picked> triangles);

    ScratchArray<int32_t> spans_;
    ScratchArray<Visit> visits_;
};

}  // namespace tessera
