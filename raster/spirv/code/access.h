#pragma once

#include <map>

#include <tessera/raster/program.h>

#include "raster/spirv/code/wide_code.h"

namespace tessera::spirv {

/// The values of a compute stage that say where an invocation stands, along x and y.
struct InvocationIds {
    std::array<Ref, 2> global{}, group{};
};

/// How optimised code reaches each region that it uses. What cannot be proved is `anywhere`.
std::map<uint16_t, Access> find_accesses(const WideCode& code, const InvocationIds& ids);

}  // namespace tessera::spirv
