#pragma once

#include "scenes/json/assets.h"

namespace tessera {

/// Throws if a shader's `bind` names something that neither the frame nor the scene provides. Warns of each uniform
/// that a source shader reads, and that nothing gives a value.
void check_uniforms(const Scene& scene, const Assets& assets);

}  // namespace tessera
