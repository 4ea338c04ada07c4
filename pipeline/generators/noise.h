// Random numbers and noise, 16 at a time. procedural.h has their contracts.
#pragma once

#include <tessera/core/wide_math.h>

namespace tessera {
inline namespace TESSERA_ISA {
namespace noise {

/// Rounds of multiplying by an odd constant and folding the high bits down, as in MurmurHash3's finaliser.
template <class Bits>
Bits scramble(Bits bits) {
    bits = (bits ^ bits >> 16) * 0x85ebca6bU;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35U;
    return bits ^ bits >> 16;
}

/// `Bits` is uint32_t or Uint.
template <class Bits>
Bits hash(uint32_t seed, const Bits& a, const Bits& b) {
    constexpr uint32_t golden = 0x9e3779b9U;
    return scramble(scramble(a + scramble(seed + golden)) + b);
}

inline Float random_number(int seed, const Int& a, const Int& b) {
    return to_float(as_int(hash(seed, as_uint(a), as_uint(b)) >> 8)) * 0x1p-24f;
}

/// Gradient noise (Perlin, 2002), in about -0.7..0.7.
inline Float one_octave(const Vec2& uv, int cells, uint32_t seed) {
    const Vec2 place = fract(uv) * static_cast<float>(cells), within = fract(place);
    const Int2 cell = to_int(place);
    const auto wrapped = [&](const Int& index) { return select(index < cells, index, 0); };
    const auto from_corner = [&](int right, int down) {
        const Uint bits =
            hash(seed, as_uint(wrapped(wrapped(cell.x) + right)), as_uint(wrapped(wrapped(cell.y) + down)));
        const Vec2 gradient = to_float(Int2{as_int(bits & 0xffff), as_int(bits >> 16)}) * 0x1p-15f - 1.0f;
        return dot(gradient, within - Vec2f(Vec2i{right, down}));
    };
    const Vec2 ease = within * within * within * (within * (within * 6.0f - 15.0f) + 10.0f);
    return mix(mix(from_corner(0, 0), from_corner(1, 0), ease.x), mix(from_corner(0, 1), from_corner(1, 1), ease.x),
               ease.y);
}

[[gnu::flatten]] inline Float tiling(const Vec2& uv, int cells, int octaves, int seed) {
    Float sum = 0;
    float height = 0.75f;
    for (int octave = 0; octave < octaves; ++octave, height /= 2)
        sum += one_octave(uv, cells << octave, hash<uint32_t>(seed, octave, 0)) * height;
    return sum + 0.5f;
}

}  // namespace noise
}  // namespace TESSERA_ISA
}  // namespace tessera
