#pragma once

#include "raster/fragment_queue.h"

namespace tessera {

/// Four 2x2 quads of one draw, which are shaded together. They may come from different primitives and places.
struct Batch {
    static constexpr int quads = 4;

    std::array<const PrimitiveSetup*, quads> primitives;
    std::array<int, quads> x, y;
    Coverage coverage;      ///< As if the quads lay side by side.
    bool is_block = false;  ///< They do, and all belong to one primitive. Then only the first quad is described.
};

}  // namespace tessera
