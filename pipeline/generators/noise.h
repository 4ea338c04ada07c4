// Random numbers and noise, for one point or for 16: `Number` is float or Float. procedural.h has their contracts.
#pragma once

#include <cmath>

#include <tessera/core/wide_math.h>

namespace tessera {
inline namespace TESSERA_ISA {
namespace noise {

// The plain forms of the wide functions that are used below.
inline float fract(float x) { return x - std::floor(x); }
inline int to_int(float x) { return static_cast<int>(x); }
inline float to_float(int x) { return static_cast<float>(x); }
inline uint32_t as_uint(int x) { return static_cast<uint32_t>(x); }
inline int as_int(uint32_t x) { return static_cast<int>(x); }
inline int select(bool condition, int a, int b) { return condition ? a : b; }

/// Rounds of multiplying by an odd constant and folding the high bits down, as in MurmurHash3's finaliser.
template <class Bits>
Bits scramble(Bits bits) {
    bits = (bits ^ bits >> 16) * 0x85ebca6bU;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35U;
    return bits ^ bits >> 16;
}

template <class Whole>
auto hash(int seed, const Whole& a, const Whole& b) {
    constexpr uint32_t golden = 0x9e3779b9U;
    return scramble(scramble(as_uint(a) + scramble(as_uint(seed) + golden)) + as_uint(b));
}

template <class Whole>
auto random_number(int seed, const Whole& a, const Whole& b) {
    return to_float(as_int(hash(seed, a, b) >> 8)) * 0x1p-24f;
}

/// Where a coordinate lies among cells that wrap around.
template <class Number>
struct CellAxis {
    std::array<decltype(to_int(Number())), 2> corners;
    Number within, ease;

    CellAxis(const Number& u, int cells) {
        const Number place = fract(u) * to_float(cells);
        const auto wrapped = [&](const auto& index) { return select(index < cells, index, 0); };
        corners = {wrapped(to_int(place)), wrapped(wrapped(to_int(place)) + 1)};
        within = place - to_float(to_int(place));
        ease = within * within * within * (within * (within * 6.0f - 15.0f) + 10.0f);
    }
};

/// Gradient noise (Perlin, 2002), in about -0.7..0.7.
template <class Number>
Number one_octave(const Vector<Number, 2>& uv, int cells, int seed) {
    const CellAxis<Number> x(uv.x, cells), y(uv.y, cells);
    const auto from_corner = [&](int right, int down) {
        const auto bits = hash(seed, x.corners[right], y.corners[down]);
        const auto slope = [](const auto& sixteen_bits) { return to_float(as_int(sixteen_bits)) * 0x1p-15f - 1.0f; };
        return slope(bits & 0xffff) * (x.within - to_float(right)) + slope(bits >> 16) * (y.within - to_float(down));
    };
    return mix(mix(from_corner(0, 0), from_corner(1, 0), x.ease), mix(from_corner(0, 1), from_corner(1, 1), x.ease),
               y.ease);
}

template <class Number>
[[gnu::flatten]] Number tiling(const Vector<Number, 2>& uv, int cells, int octaves, int seed) {
    Number sum = 0;
    float height = 0.75f;
    for (int octave = 0; octave < octaves; ++octave, height /= 2)
        sum += one_octave(uv, cells << octave, as_int(hash(seed, octave, 0))) * height;
    return sum + 0.5f;
}

}  // namespace noise
}  // namespace TESSERA_ISA
}  // namespace tessera
