// What a watched run has seen, as JSON.
#pragma once

#include <tessera/pipeline/renderer.h>

#include "golden/inspector/passes.h"
#include "golden/output/json_values.h"
#include "raster/work/watch.h"

namespace tessera {

/// One number, or a list of them.
OrderedJson json_of_words(std::span<const uint32_t> words, NumberType type);

/// The fragments at the watched pixel, in order. `commands` holds the description of each command, by its number.
OrderedJson pixel_history(const Watch& watch, const std::map<size_t, OrderedJson>& commands);

/// A fragment's varyings and outputs by their names, each with whether it is linear or encoded.
OrderedJson named_ports(const TracedFragment& fragment, const Frame& frame, const FrameStep& step, ColorSpace space);

/// The first pixel of a float target that holds NaN or infinity.
std::optional<Vec2i> find_not_finite(const Image& target, Subresource part);

Image overdraw_picture(const Image& counts);
OrderedJson overdraw_summary(const Image& counts);

}  // namespace tessera
