#pragma once

#include <tessera/raster/properties.h>

namespace tessera {

/// Normal maps of a drop that lands, runs and fades, with frame 0 at the top left. Alpha is where there is water.
struct DropFlipbook {
    /// A frame's height over its width.
    static constexpr int tallness = 3;

    int columns = 12, rows = 4, frame_width = 64;
    float wobble = 0;

    static void declare(Properties<DropFlipbook>& properties);
    uint64_t least_bytes() const { return uint64_t{4} * columns * rows * frame_width * frame_width * tallness; }
    Image generate() const;
};

}  // namespace tessera
