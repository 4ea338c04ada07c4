// The functions that shaders compute with. All are built from + - * / and sqrt, so they give the same bits on every
// machine, which the C library's do not. The series and range reductions are those of Cody and Waite, "Software
// Manual for the Elementary Functions" (1980). Each function states its error, and tests/wide_math holds it to that.
#pragma once

#include <array>
#include <numbers>

#include <tessera/core/export.h>
#include <tessera/core/wide_exponent.h>

namespace tessera {

namespace detail {
/// Set by `ddx` and `ddy`. From it the device learns whether a shader needs whole quads.
[[gnu::tls_model("initial-exec")]] extern TESSERA_API constinit thread_local bool took_derivative;
}  // namespace detail

inline namespace TESSERA_ISA {

inline constexpr float pi = std::numbers::pi_v<float>;
inline constexpr float infinity = __builtin_inff();

/// c0 + c1 x + c2 x^2 + ...
template <class... Higher>
TESSERA_INLINE Float polynomial(const Float& x, float c0, Higher... higher) {
    if constexpr (sizeof...(higher) == 0) {
        return c0;
    } else {
        return c0 + x * polynomial(x, higher...);
    }
}

/// NaN gives `low`.
TESSERA_INLINE Float clamp(const Float& x, const Float& low, const Float& high) { return min(max(x, low), high); }
TESSERA_INLINE Int clamp(const Int& x, const Int& low, const Int& high) { return min(max(x, low), high); }
/// Clamps to 0..1. NaN gives 0.
TESSERA_INLINE Float saturate(const Float& x) { return clamp(x, 0.0f, 1.0f); }
TESSERA_INLINE Float ceil(const Float& x) { return -floor(-x); }
/// Always below 1, also where the difference rounds up to it.
TESSERA_INLINE Float fract(const Float& x) { return native::lesser(0x1.fffffep-1f, x - floor(x)); }
/// Takes the sign of `y`, as in GLSL.
TESSERA_INLINE Float mod(const Float& x, const Float& y) { return x - y * floor(x / y); }
TESSERA_INLINE Float sign(const Float& x) { return select(x > 0, 1, select(x < 0, -1, 0)); }
TESSERA_INLINE Float step(const Float& edge, const Float& x) { return select(x >= edge, 1, 0); }
TESSERA_INLINE Float rsqrt(const Float& x) { return 1 / sqrt(x); }
TESSERA_INLINE Float smoothstep(const Float& low, const Float& high, const Float& x) {
    const Float t = saturate((x - low) / (high - low));
    return t * t * (3 - 2 * t);
}

/// Relative error under 2e-7 where the result is a normal number. Exact at whole numbers.
TESSERA_INLINE Float exp2(const Float& x) {
    const auto [whole, rest] = native::split_sum(x);
    const Float t = rest * std::numbers::ln2_v<float>;
    const Float near_one = polynomial(t, 1, 1, 1.0f / 2, 1.0f / 6, 1.0f / 24, 1.0f / 120, 1.0f / 720, 1.0f / 5040);
    return native::times_power_of_two(near_one, whole);
}

/// Error under 2e-7, absolute or relative, whichever is larger. Exact at powers of two. Below 0 it is NaN.
TESSERA_INLINE Float log2(const Float& x) {
    const auto [exponent, m] = native::split_product(x);
    const Float s = (m - 1) / (m + 1);
    constexpr float k = 2 * std::numbers::log2e_v<float>;
    return exponent + s * polynomial(s * s, k, k / 3, k / 5, k / 7, k / 9);
}

/// Relative error under 2e-7 (1 + |x|).
TESSERA_INLINE Float exp(const Float& x) { return exp2(x * std::numbers::log2e_v<float>); }
/// Error under 3e-7, absolute or relative, whichever is larger.
TESSERA_INLINE Float log(const Float& x) { return log2(x) * std::numbers::ln2_v<float>; }
/// Relative error under 2e-7 (1 + |y| + |y log2 x|). As on a GPU, a negative `x` gives NaN. x^0 is 1.
TESSERA_INLINE Float pow(const Float& x, const Float& y) { return select(y == 0, 1, exp2(y * log2(x))); }

struct SineAndCosine {
    Float sine, cosine;
};

/// Absolute error under 2e-7 for |x| up to 8192. Beyond that it grows with x, and the results stay in -1..1.
TESSERA_INLINE SineAndCosine sin_cos(const Float& x) {
    const Float quarter_turns = round(x * (2 / pi));
    // pi / 2 in three pieces, the first two so short that their products are exact.
    const Float reduced =
        x - quarter_turns * 0x1.92p0f - quarter_turns * 0x1.fb4p-12f - quarter_turns * 0x1.4442d2p-24f;
    const Float r = native::lesser(1.0f, native::greater(-1.0f, reduced));  // In this order NaN passes through.
    const Float r2 = r * r;
    const Float sine = r + r * r2 * polynomial(r2, -1.0f / 6, 1.0f / 120, -1.0f / 5040, 1.0f / 362880);
    const Float cosine = polynomial(r2, 1, -1.0f / 2, 1.0f / 24, -1.0f / 720, 1.0f / 40320, -1.0f / 3628800);
    const Int quadrant = native::round_to_int(clamp(quarter_turns, -0x1p30f, 0x1p30f));
    const auto turned = [&](const Int& quarters) {
        const Float value = select((quarters & 1) == 0, sine, cosine);
        return select((quarters & 2) == 0, value, -value);
    };
    return {turned(quadrant), turned(quadrant + 1)};
}
TESSERA_INLINE Float sin(const Float& x) { return sin_cos(x).sine; }
TESSERA_INLINE Float cos(const Float& x) { return sin_cos(x).cosine; }
/// Relative error under 4e-7 for |x| up to 1.57.
TESSERA_INLINE Float tan(const Float& x) {
    const SineAndCosine both = sin_cos(x);
    return both.sine / both.cosine;
}

/// Absolute error under 4e-7. atan2(0, 0) is 0, and the sign of a zero is ignored.
TESSERA_INLINE Float atan2(const Float& y, const Float& x) {
    const Mask steep = abs(y) > abs(x);
    const Float low = select(steep, abs(x), abs(y)), high = select(steep, abs(y), abs(x));
    const Float ratio = select(low == high, select(high == 0, 0, 1), low / high);
    // Past pi / 8, measure from the diagonal instead, so that the series converges quickly.
    const Mask near_diagonal = ratio > std::numbers::sqrt2_v<float> - 1;
    const Float t = select(near_diagonal, (ratio - 1) / (ratio + 1), ratio);
    Float angle = t * polynomial(t * t, 1, -1.0f / 3, 1.0f / 5, -1.0f / 7, 1.0f / 9, -1.0f / 11, 1.0f / 13, -1.0f / 15);
    angle += select(near_diagonal, pi / 4, 0);
    angle = select(steep, pi / 2 - angle, angle);
    angle = select(x < 0, pi - angle, angle);
    return select(y < 0, -angle, angle);
}
/// Absolute error under 4e-7, as for asin and acos.
TESSERA_INLINE Float atan(const Float& x) { return atan2(x, 1); }
TESSERA_INLINE Float asin(const Float& x) { return atan2(x, sqrt((1 - x) * (1 + x))); }
TESSERA_INLINE Float acos(const Float& x) { return atan2(sqrt((1 - x) * (1 + x)), x); }

/// The sRGB curve, on a value clamped to 0..1. Absolute error under 1e-5, which is 0.003 of an 8-bit step.
TESSERA_INLINE Float linear_to_srgb(const Float& linear) {
    const Float x = saturate(linear);
    // A minimax fit in the fourth root, where the curve is nearly a parabola.
    const Float curve =
        polynomial(sqrt(sqrt(x)), -0.0613399562f, 0.162024034f, 1.25541151f, -0.577493216f, 0.2895402f, -0.0681491337f);
    return select(x <= 0.0031308f, x * 12.92f, curve);
}

/// Relative error under 2e-6.
TESSERA_INLINE Float srgb_to_linear(const Float& encoded) {
    return select(encoded <= 0.04045f, encoded / 12.92f, pow((encoded + 0.055f) / 1.055f, 2.4f));
}

// Each of these also takes vectors, and works on every component.
#define TESSERA_COMPONENTWISE(name)                                                       \
    template <class... Values>                                                            \
    requires Componentwise<Values...> TESSERA_INLINE auto name(const Values&... values) { \
        return each_component([](const auto&... c) { return name(c...); }, values...);    \
    }
TESSERA_COMPONENTWISE(select)
TESSERA_COMPONENTWISE(min)
TESSERA_COMPONENTWISE(max)
TESSERA_COMPONENTWISE(abs)
TESSERA_COMPONENTWISE(sqrt)
TESSERA_COMPONENTWISE(round)
TESSERA_COMPONENTWISE(floor)
TESSERA_COMPONENTWISE(ceil)
TESSERA_COMPONENTWISE(fract)
TESSERA_COMPONENTWISE(mod)
TESSERA_COMPONENTWISE(sign)
TESSERA_COMPONENTWISE(step)
TESSERA_COMPONENTWISE(smoothstep)
TESSERA_COMPONENTWISE(clamp)
TESSERA_COMPONENTWISE(saturate)
TESSERA_COMPONENTWISE(to_int)
TESSERA_COMPONENTWISE(to_float)
TESSERA_COMPONENTWISE(exp2)
TESSERA_COMPONENTWISE(log2)
TESSERA_COMPONENTWISE(exp)
TESSERA_COMPONENTWISE(log)
TESSERA_COMPONENTWISE(pow)
TESSERA_COMPONENTWISE(sin)
TESSERA_COMPONENTWISE(cos)
TESSERA_COMPONENTWISE(linear_to_srgb)
TESSERA_COMPONENTWISE(srgb_to_linear)

TESSERA_INLINE Vec3 reflect(const Vec3& incident, const Vec3& normal) {
    return incident - normal * (2 * dot(normal, incident));
}

/// `select` for a struct whose members are all wide.
template <class Struct>
requires(detail::component_count<Struct> < 0 && alignof(Struct) == alignof(Int)) TESSERA_INLINE Struct
    select(const Mask& mask, const Struct& a, const Struct& b) {
    using Members = std::array<Int, sizeof(Struct) / sizeof(Int)>;
    auto chosen = std::bit_cast<Members>(a);
    const auto other = std::bit_cast<Members>(b);
    for (size_t i = 0; i < chosen.size(); ++i) chosen[i] = select(mask, chosen[i], other[i]);
    return std::bit_cast<Struct>(chosen);
}

// The next three are not TESSERA_INLINE: g++ would then leave large lambdas out of the shader that it flattens.

/// `select(condition, compute(), otherwise)`, without the work if no lane needs it.
/// `compute` must change nothing outside itself, since it may or may not run.
template <class Value, class Compute>
Value when(const Mask& condition, Compute compute, const Value& otherwise) {
    if (!native::any(condition)) return otherwise;
    return select(condition, Value(compute()), otherwise);  // Testing whether all lanes agree would cost more.
}

/// `select(condition, if_true(), if_false())`, without the work of a side that no lane takes. Neither function may
/// change anything outside itself.
template <class IfTrue, class IfFalse>
auto either(const Mask& condition, IfTrue if_true, IfFalse if_false) {
    return native::any(condition) ? when(!condition, if_false, if_true()) : if_false();
}

/// Repeats `state = body(state, i)` in each lane for as long as `keep_going(state, i)` holds there, at most `limit`
/// times, and returns the state. Neither function may change anything outside itself.
template <class State, class Condition, class Body>
State loop(int limit, State state, Condition keep_going, Body body) {
    Mask running = true;
    for (int i = 0; i < limit; ++i) {
        running = running && keep_going(state, i);
        if (!native::any(running)) break;
        state = select(running, State(body(state, i)), state);
    }
    return state;
}

/// The change from a pixel to its right neighbour, one value for each 2x2 quad.
TESSERA_INLINE Float ddx(const Float& v) {
    detail::took_derivative = true;
    return native::quad_corner<1, 0>(v) - native::quad_corner<0, 0>(v);
}

/// The change from a pixel to the one below it, one value for each 2x2 quad.
TESSERA_INLINE Float ddy(const Float& v) {
    detail::took_derivative = true;
    return native::quad_corner<0, 1>(v) - native::quad_corner<0, 0>(v);
}

template <int N>
TESSERA_INLINE Vector<Float, N> ddx(const Vector<Float, N>& v) {
    return each_component([](const Float& c) { return ddx(c); }, v);
}
template <int N>
TESSERA_INLINE Vector<Float, N> ddy(const Vector<Float, N>& v) {
    return each_component([](const Float& c) { return ddy(c); }, v);
}
template <class T>
TESSERA_INLINE T fwidth(const T& v) {
    return abs(ddx(v)) + abs(ddy(v));
}

}  // namespace TESSERA_ISA
}  // namespace tessera
