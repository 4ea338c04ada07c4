#pragma once

#include "raster/work/draw.h"
#include "raster/work/watch.h"

namespace tessera {

/// What each primitive of a draw would do at one pixel, in order. It leaves the targets as they were.
std::vector<TracedFragment> trace_pixel(const Framebuffer& framebuffer, const PreparedDraw& draw, Vec2i pixel);

}  // namespace tessera
