#pragma once

#include "scenes/json/assets.h"

namespace tessera {

/// Warns of each of the scene's `globals`, and each `set_global`, that nothing in it reads.
void warn_of_unused_globals(const Node& root, const Scene& scene, const Assets& assets);

}  // namespace tessera
