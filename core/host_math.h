// Elementary functions for code outside shaders: matrices, meshes, tables. Use these and never the C library's, whose
// last bits differ between machines. Each is within 1e-14 of the true value, absolute or relative.
#pragma once

#include <array>

#include <tessera/core/export.h>

namespace tessera::host {

struct SineAndCosine {
    double sine, cosine;
};

/// Exact at multiples of 90 degrees.
TESSERA_API SineAndCosine sin_cos_degrees(double degrees);
/// The same bits for 16 angles, several times as quickly.
TESSERA_API std::array<SineAndCosine, 16> sin_cos_degrees(const std::array<double, 16>& degrees);
inline double sin_degrees(double degrees) { return sin_cos_degrees(degrees).sine; }
inline double cos_degrees(double degrees) { return sin_cos_degrees(degrees).cosine; }
inline double tan_degrees(double degrees) { return sin_degrees(degrees) / cos_degrees(degrees); }
/// In -180..180. Gives 0 for (0, 0).
TESSERA_API double atan2_degrees(double y, double x);

TESSERA_API double exp2(double x);
TESSERA_API double log2(double x);
/// For x >= 0. The error grows with |y log2 x|.
inline double pow(double x, double y) { return y == 0 ? 1 : exp2(y * log2(x)); }

inline float smoothstep(float low, float high, float x) {
    const float t = x <= low ? 0 : x >= high ? 1 : (x - low) / (high - low);
    return t * t * (3 - 2 * t);
}

inline double srgb_to_linear(double encoded) {
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

}  // namespace tessera::host
