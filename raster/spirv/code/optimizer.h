#pragma once

#include "raster/spirv/code/wide_code.h"

namespace tessera::spirv {

/// Leaves out of the order what no output needs, and the skips that would cost more than they save. It also finds the
/// loads that need only one look at memory. None of this changes a result.
void optimize(WideCode& code);

}  // namespace tessera::spirv
