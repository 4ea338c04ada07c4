#pragma once

#include <tessera/pipeline/registry.h>

namespace tessera {

/// All that Tessera comes with: the pipeline's own shaders and generators, and every effect.
TESSERA_API Registry built_in_registry();

}  // namespace tessera
