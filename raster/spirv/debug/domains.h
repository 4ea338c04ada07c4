#pragma once

#include "raster/spirv/debug/ledger.h"
#include "raster/spirv/translate/translation.h"

namespace tessera::spirv {

/// Operands for which an instruction's result is left open.
struct DomainGap {
    UndefinedKind kind;
    const char* what;
    Words where;  ///< A mask for each word of the result, or one for all.
    bool is_finite = false;
};

std::vector<DomainGap> domain_gaps(Translation& translation, const Instruction& instruction);

/// Direct3D promises a sine's precision up to 100 pi, and Vulkan up to pi.
inline constexpr float largest_angle = 1024;

}  // namespace tessera::spirv
