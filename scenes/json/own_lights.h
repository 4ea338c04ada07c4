#pragma once

#include <tessera/pipeline/scene.h>

namespace tessera {

/// glTF's lights have physical units, and it sets no exposure. This dims all of a scene's lights alike, if they would
/// burn its surfaces out, and returns the factor.
float expose_for_lights(Scene& scene);

}  // namespace tessera
