#pragma once

#include "raster/work/chunk.h"

namespace tessera {

/// A corner of a primitive that is to be clipped.
struct ClipCorner {
    Vec4f position;   ///< In clip space.
    uint32_t vertex;  ///< Where its ScreenVertex starts.
};

/// Cuts a triangle, line or point to its clip distances, the near and far planes and the guard band, and appends the
/// corners of what is left to `vertices`. Returns their number: those of a convex polygon, the ends of a line, or 0 if
/// nothing is left. A primitive with NaN or infinity in a position, or NaN in a clip distance, is dropped.
int clip_primitive(const PreparedDraw& draw, std::span<const ClipCorner> corners, ScratchArray<float>& vertices);

}  // namespace tessera
