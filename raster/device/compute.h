#pragma once

#include "raster/work/stage_call.h"

namespace tessera {

/// Runs a kernel over a grid of groups, and returns the number of invocations. `in_order` keeps it to one thread.
uint64_t dispatch_kernel(const Program& program, const StageBindings& bindings, Vec3i groups, bool in_order);

}  // namespace tessera
