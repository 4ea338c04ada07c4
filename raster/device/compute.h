#pragma once

#include <tessera/raster/program.h>

namespace tessera {

/// Runs a kernel over a grid of groups, and returns the number of invocations. Groups share nothing, so they only
/// set the grid's size, and a batch is simply 16 invocations along x.
uint64_t dispatch_kernel(const ProgramCode& code, const void* constants, Vec3i groups);

}  // namespace tessera
