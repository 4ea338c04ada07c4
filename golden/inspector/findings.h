// What a watched run has seen, as JSON.
#pragma once

#include "golden/inspector/passes.h"
#include "golden/output/json_values.h"
#include "raster/work/watch.h"

namespace tessera {

/// The fragments at the watched pixel, in order. `commands` holds the description of each command, by its number.
OrderedJson pixel_history(const Watch& watch, const std::map<size_t, OrderedJson>& commands);

/// The first pixel of a float target that holds NaN or infinity.
std::optional<Vec2i> find_not_finite(const Image& target, Subresource part);

Image overdraw_picture(const Image& counts);
OrderedJson overdraw_summary(const Image& counts);

}  // namespace tessera
