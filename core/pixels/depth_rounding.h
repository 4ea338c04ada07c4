// Depth in fixed point. d16 and d24_s8 are kept as floats, so every depth format takes the same tests, and only this
// rounding sets them apart: a stored depth is the float nearest to k / (2^n - 1) for a whole k.
#pragma once

#include <algorithm>
#include <cassert>

#include <tessera/core/format.h>
#include <tessera/core/wide_math.h>

#include "core/simd/wide_double.h"

namespace tessera {
inline namespace TESSERA_ISA {

/// How many steps lie between 0 and 1.
inline float depth_steps(Format format) {
    assert(is_fixed_point_depth(format));
    return format == Format::d16 ? 0xffff : 0xff'ffff;
}

/// A depth as the format holds it. Fixed point limits it to 0..1, with 0 for NaN, and takes the nearest step. Any
/// other format leaves it as it is.
TESSERA_INLINE Float round_depth(Format format, const Float& depth) {
    if (!is_fixed_point_depth(format)) return depth;
    const float steps = depth_steps(format);
    // In doubles the product is exact, so it is rounded only once.
    return to_float((Double(saturate(depth)) * double{steps} + 0.5).truncated()) / steps;
}

inline float round_depth(Format format, float depth) { return lane_of(round_depth(format, Float(depth)), 0); }

}  // namespace TESSERA_ISA
}  // namespace tessera
