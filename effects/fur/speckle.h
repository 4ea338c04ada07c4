#pragma once

#include <tessera/core/wide_math.h>

namespace tessera {
inline namespace TESSERA_ISA {

/// Value noise in 0..1, with one random height at each whole point.
inline Float speckle(const Vec2& place) {
    const Vec2 cell = floor(place), t = smoothstep(0.0f, 1.0f, place - cell);
    const Uint column = as_uint(to_int(cell.x)), row = as_uint(to_int(cell.y));
    const auto height = [&](uint32_t right, uint32_t down) {
        Uint bits = (column + right) * 0x9e3779b1U + (row + down) * 0x85ebca77U;
        bits = (bits ^ bits >> 15) * 0x2c1b3c6dU;
        bits = (bits ^ bits >> 12) * 0x297a2d39U;
        return to_float(as_int(bits >> 8)) * 0x1p-24f;
    };
    return mix(mix(height(0, 0), height(1, 0), t.x), mix(height(0, 1), height(1, 1), t.x), t.y);
}

}  // namespace TESSERA_ISA
}  // namespace tessera
