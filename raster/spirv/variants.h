#pragma once

#include <tessera/raster/spirv.h>

#include "raster/spirv/module/module.h"

namespace tessera::spirv {

/// Translates a source shader again, after `change` has had each of its modules. The result can take the program's
/// place in any command list.
std::shared_ptr<const Program> variant_of(const Program& program,
                                          const std::function<void(SpirvModule&, spv::ExecutionModel)>& change);

}  // namespace tessera::spirv
