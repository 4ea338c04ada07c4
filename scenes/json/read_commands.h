#pragma once

#include "scenes/json/assets.h"

namespace tessera {

/// A name, or {"target": name, "level": mip, "layer": layer or face}.
TargetRef read_target(const Node& node);

/// Given an object's name, one shader with all the passes that it is drawn with. Without cameras there is none.
using OwnShaders = std::function<Shader(const Node& name)>;

std::vector<std::string> command_names();
Operation read_command(const Node& node, Assets& assets, const OwnShaders& own_shaders = {});

/// Appends a list of commands to a buffer.
void read_commands(const Node& list, Assets& assets, CommandBuffer& buffer, const OwnShaders& own_shaders = {});

}  // namespace tessera
