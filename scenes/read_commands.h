#pragma once

#include "scenes/assets.h"

namespace tessera {

/// Appends a list of commands to a buffer.
void read_commands(const Node& list, Assets& assets, CommandBuffer& buffer);

}  // namespace tessera
