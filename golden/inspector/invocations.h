// How the inspector speaks of a line of a shader's source, and of one invocation.
#pragma once

#include "golden/output/json_values.h"
#include "raster/spirv/debug/whereabouts.h"

namespace tessera {

/// The keys `file`, and `line` or else `word`.
OrderedJson json_of_line(const spirv::SourceLine& line);
/// FILE:LINE, from those keys.
std::string line_text(const OrderedJson& holder);

/// The key `stage`, and those that say which invocation of it.
OrderedJson json_of_invocation(spv::ExecutionModel stage, const spirv::InvocationId& id);
/// Such as "vertex 3, instance 0", from those keys.
std::string invocation_text(const OrderedJson& holder);

}  // namespace tessera
