#pragma once

#include <tessera/raster/command_list.h>

#include "golden/output/json_values.h"

namespace tessera {

/// Runs the commands before `end`, and lists what their source shaders do that the APIs leave open, as far as it
/// reaches an output. The list is in the order of files and lines.
OrderedJson find_undefined(const CommandList& list, size_t end = SIZE_MAX);

/// A line for each entry of that list.
std::string undefined_text(const OrderedJson& findings);

}  // namespace tessera
