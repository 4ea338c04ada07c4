#pragma once

#include <tessera/raster/spirv.h>

namespace tessera::spirv {

/// Throws for a module that needs a feature which Tessera lacks, and names that. Then, unless the module is trusted,
/// it throws for whatever breaks a rule of SPIR-V.
void validate_module(const SpirvModule& source);

}  // namespace tessera::spirv
