#pragma once

#include <tessera/raster/command_list.h>

namespace tessera {

/// Whether the result of a dispatch could depend on which of its calls of the kernel comes first.
bool may_conflict(const CommandList& list, const command::Dispatch& dispatch);

}  // namespace tessera
