// A fragment shader's inputs where they depend on the samples: the coverage, centroids, and shading for each sample.
#pragma once

#include "raster/fragments/interpolation.h"

namespace tessera {
inline namespace TESSERA_ISA {

/// Fills in the fragment and the varyings of a batch, for a draw that `looks_at_samples`. If it shades each sample,
/// that is for `sample`.
void interpolate_for_samples(BatchRegisters& registers, const PreparedDraw& draw, int sample);

}  // namespace TESSERA_ISA
}  // namespace tessera
