// Integrals of the BRDFs over the hemisphere. Each table is worked out when it is first needed.
#pragma once

#include <tessera/raster/resources.h>

namespace tessera {

/// LobeIntegrals, in red, green and blue.
TextureBinding lobe_integral_table();
/// In red, how much of a uniform sky white sheen sends to the eye. In green, how much it keeps from a matte base.
TextureBinding sheen_albedo_table();

}  // namespace tessera
