#pragma once

#include <tessera/pipeline/registry.h>

namespace tessera {

void add_built_in_meshes(Registry& registry);
void add_built_in_textures(Registry& registry);

}  // namespace tessera
