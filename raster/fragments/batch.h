#pragma once

#include "raster/work/fragment_queue.h"

namespace tessera {

/// How much of a batch belongs to one primitive.
enum class Packing : uint8_t {
    block,   ///< All of it.
    quads,   ///< Each quad, and each may also come from another place.
    pixels,  ///< Each pixel, so derivatives mean nothing.
};

/// Four 2x2 quads of one draw, which are shaded together.
struct Batch {
    static constexpr int quads = 4;

    std::array<const PrimitiveSetup*, 4 * size_t{quads}> primitives;  ///< One, four or 16, by the packing.
    std::array<int, quads> x, y;
    Coverage coverage;  ///< As if the quads lay side by side.
    Packing packing = Packing::quads;

    /// Whether the quads really lie side by side in the target. Then only `x[0]` and `y[0]` are set.
    bool is_block() const { return packing != Packing::quads; }
};

}  // namespace tessera
