#pragma once

#include "scenes/json/assets.h"

namespace tessera {

/// A name, or {"target": name, "level": mip, "layer": layer or face}.
TargetRef read_target(const Node& node);

std::vector<std::string> command_names();
Operation read_command(const Node& node, Assets& assets);

/// Appends a list of commands to a buffer.
void read_commands(const Node& list, Assets& assets, CommandBuffer& buffer);

}  // namespace tessera
