#pragma once

#include "scenes/json/assets.h"

namespace tessera {

/// A material's key `passes`, which gives it other shaders for some tags. It must be read after the material's shader.
Field passes_field(Material& material, Assets& assets);

}  // namespace tessera
