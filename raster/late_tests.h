#pragma once

#include <tessera/core/wide.h>
#include <tessera/raster/device.h>

#include "raster/batch.h"

namespace tessera {
inline namespace TESSERA_ISA {

/// What follows a shader that discards, writes depth or feeds alpha to coverage: applies those, then the depth and
/// stencil tests. Returns the coverage that is left.
Coverage run_late_tests(const Framebuffer& framebuffer, const PreparedDraw& draw, const Batch& batch,
                        const Mask& discarded, const Float* outputs, WorkCounts& counts);

}  // namespace TESSERA_ISA
}  // namespace tessera
