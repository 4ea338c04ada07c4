// Render state and samplers as JSON. Each key is described once, and the scene reader, the schema and the frame
// debugger all work from that, so what the debugger shows can be pasted into a scene.
#pragma once

#include <tessera/raster/resources.h>

#include "scenes/json/json_node.h"

namespace tessera {

/// Changes the keys that the node names, and no others.
void read_state(const Node& node, RenderState& state);
Fields sampler_fields(Sampler& sampler);

/// Keys that are rarely used are left out while they are off.
nlohmann::ordered_json json_of_state(RenderState state);
nlohmann::ordered_json json_of_sampler(Sampler sampler);

}  // namespace tessera
