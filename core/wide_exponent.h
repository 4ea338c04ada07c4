// Taking a float's exponent out, and putting one in, for `log2` and `exp2`. Every step is exact or rounds once, so
// AVX-512's own instructions give the same bits as the portable forms.
#pragma once

#include <numbers>

#include <tessera/core/wide.h>

namespace tessera {
inline namespace TESSERA_ISA {
namespace native {

/// `whole` is a whole number, an infinity or NaN.
struct WholeAndRest {
    Float whole, rest;
};

#if defined(TESSERA_AVX512)
TESSERA_INLINE WholeAndRest split_sum(const Float& x) {
    constexpr int to_nearest = _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC;
    return {tessera::round(x), from_parts<Float>([&](int) { return _mm512_reduce_ps(x.part[0], to_nearest); })};
}

TESSERA_INLINE WholeAndRest split_product(const Float& x) {
    const Float exponent = from_parts<Float>([&](int) { return _mm512_maskz_getexp_ps(whole, x.part[0]); });
    const Float mantissa = from_parts<Float>(
        [&](int) { return _mm512_maskz_getmant_ps(whole, x.part[0], _MM_MANT_NORM_1_2, _MM_MANT_SIGN_nan); });
    const Mask high = mantissa >= std::numbers::sqrt2_v<float>;
    return {select(high, exponent + 1, exponent), select(high, mantissa * 0.5f, mantissa)};
}

TESSERA_INLINE Float times_power_of_two(const Float& x, const Float& n) {
    return from_parts<Float>([&](int) { return _mm512_maskz_scalef_ps(whole, x.part[0], n.part[0]); });
}
#else
/// x = whole + rest, with the rest in -1/2..1/2. Where 2^x is 0 or infinite, any x with the same result may stand in.
TESSERA_INLINE WholeAndRest split_sum(const Float& x) {
    const Float limited = lesser(129.0f, greater(-152.0f, x));  // In this order NaN passes through.
    const Float nearest = tessera::round(limited);
    return {nearest, limited - nearest};
}

/// `split_product` for a positive normal number.
TESSERA_INLINE WholeAndRest split_normal(const Float& x) {
    const Int bits = reinterpret<Int>(x);
    const Int exponent = (bits - std::bit_cast<int32_t>(std::numbers::sqrt2_v<float> / 2)) >> 23;
    return {to_float(exponent), reinterpret<Float>(bits - (exponent << 23))};
}

/// x = 2^whole rest, with the rest between sqrt(1/2) and sqrt(2). One of the two is NaN if x is negative.
TESSERA_INLINE WholeAndRest split_product(const Float& x) {
    const Mask denormal = x < 0x1p-126f, finite = x < __builtin_inff();
    if (!any(denormal || !finite)) [[likely]]
        return split_normal(x);
    const auto [exponent, rest] = split_normal(x * select(denormal, 0x1p24f, 1));
    const Float at_the_ends = select(x == 0, -__builtin_inff(), select(x > 0, x, __builtin_nanf("")));
    return {select(x > 0 && finite, exponent - select(denormal, 24, 0), at_the_ends), rest};
}

/// For an `x` near 1, and an `n` from `split_sum`.
TESSERA_INLINE Float times_power_of_two(const Float& x, const Float& n) {
    const auto power_of_two = [](const Int& exponent) { return as_float(as_uint(exponent + 127) << 23); };
    const Int both = round_to_int(n), half = both >> 1;
    if (!any(tessera::abs(n) > 126)) [[likely]]
        return x * power_of_two(both);
    // Two factors, since one float cannot hold the powers of two at either end of the range.
    return x * power_of_two(half) * power_of_two(both - half);
}
#endif

}  // namespace native
}  // namespace TESSERA_ISA
}  // namespace tessera
