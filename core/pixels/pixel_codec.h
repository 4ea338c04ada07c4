// What each format's bits mean. Stores round to nearest with ties to even, except r11g11b10f, which truncates as
// GPUs do. NaN is stored as 0 in normalised formats, and in one form in float formats.
#pragma once

#include <tessera/core/format.h>

#include "core/pixels/pixel_memory.h"
#include "core/pixels/srgb_table.h"

namespace tessera {
inline namespace TESSERA_ISA {

template <int Bits>
TESSERA_INLINE Uint to_unorm(const Float& value) {
    return as_uint(round_to_int(saturate(value) * static_cast<float>((1 << Bits) - 1)));
}

template <int Bits>
TESSERA_INLINE Int bit_field(const Uint& word, int first_bit) {
    return as_int(first_bit + Bits == 32 ? word >> first_bit : word >> first_bit & ((1 << Bits) - 1));
}

template <int Bits>
TESSERA_INLINE Float from_unorm(const Uint& word, int first_bit) {
    return to_float(bit_field<Bits>(word, first_bit)) * (1.0f / ((1 << Bits) - 1));
}

/// A half has a sign, five bits of exponent and ten of mantissa.
namespace half_bits {
inline constexpr int sign = 0x8000, magnitude = 0x7fff, exponent = 0x7c00, exponent_one = 0x0400;
inline constexpr int quiet_nan = 0x7e00;
inline constexpr int mantissa_count = 10;
inline constexpr int dropped_count = 23 - mantissa_count;  ///< The low bits of a float's mantissa, which a half lacks.
}  // namespace half_bits

inline constexpr float smallest_normal_half = 0x1p-14f;  ///< Below it, a half's bits count steps of 2^-24.
/// The difference between the biases of a float's exponent and a half's, in the place of a float's exponent.
inline constexpr uint32_t half_exponent_shift = (127 - 15) << 23;

/// The half in each lane's low 16 bits. The high 16 are ignored.
TESSERA_INLINE Float from_half(const Uint& half) {
#if defined(TESSERA_AVX512)
    return native::from_parts<Float>([&](int) {
        return _mm512_maskz_cvtph_ps(native::whole, _mm512_maskz_cvtepi32_epi16(native::whole, __m512i(half.part[0])));
    });
#elif defined(__F16C__) && defined(__AVX2__)
    // Packing works within groups, so it leaves the middle two quarters swapped, and the permute swaps them back.
    const __m256i packed = _mm256_packus_epi32(__m256i(half.part[0] & 0xffff), __m256i(half.part[1] & 0xffff));
    const auto in_order = native::Floats(_mm256_permute4x64_epi64(packed, 0b11'01'10'00));
    return native::from_parts<Float>([&](int p) { return _mm256_cvtph_ps(__m128i(native::group_of(in_order, p))); });
#else
    // Move exponent and mantissa to their places in a float, and correct the bias. Correcting it twice turns the
    // highest exponent, that of infinity and NaN, into a float's highest.
    const Int magnitude = as_int(half & half_bits::magnitude);
    const Uint normal = as_uint(magnitude << half_bits::dropped_count) + half_exponent_shift;
    const Uint denormal = reinterpret<Uint>(to_float(magnitude) * 0x1p-24f);
    const Uint finite = select(magnitude < half_bits::exponent_one, denormal, normal);
    return as_float(select(magnitude < half_bits::exponent, finite, normal + half_exponent_shift) |
                    (half & half_bits::sign) << 16);
#endif
}

/// As on GPUs, what is finite stays so when it is stored as a half: too bright a glint must not become infinite.
TESSERA_INLINE Float within_halves(const Float& value) {
    constexpr float largest_half = 65504;
    return select(abs(value) < infinity, clamp(value, -largest_half, largest_half), value);
}

TESSERA_INLINE Uint to_half(const Float& unlimited) {
    const Float value = within_halves(unlimited);
#if defined(TESSERA_AVX512)
    const Uint half = native::from_parts<Uint>([&](int) {
        return Uint::Part(_mm512_maskz_cvtepu16_epi32(
            native::whole, _mm512_maskz_cvtps_ph(native::whole, value.part[0], _MM_FROUND_TO_NEAREST_INT)));
    });
#elif defined(__F16C__) && defined(__AVX2__)
    const Uint half = native::from_parts<Uint>([&](int p) {
        return Uint::Part(_mm256_cvtepu16_epi32(_mm256_cvtps_ph(value.part[p], _MM_FROUND_TO_NEAREST_INT)));
    });
#else
    const Float magnitude = min(abs(value), 65536.0f);
    const Uint bits = reinterpret<Uint>(magnitude);
    // Adding just under half a step, and 1 more if the last bit that is kept is odd, rounds ties to even.
    constexpr int dropped = half_bits::dropped_count, just_under_half = (1 << (dropped - 1)) - 1;
    const Uint normal = (bits - half_exponent_shift + just_under_half + (bits >> dropped & 1)) >> dropped;
    const Uint denormal = as_uint(round_to_int(min(magnitude, smallest_normal_half) * 0x1p24f));
    const Uint half =
        select(magnitude < smallest_normal_half, denormal, normal) | (reinterpret<Uint>(value) >> 16 & half_bits::sign);
#endif
    return select(is_nan(value), Uint(half_bits::quiet_nan), half);
}

/// A half without its sign and with fewer bits of mantissa. What is negative becomes 0, and what is finite stays so.
template <int MantissaBits>
TESSERA_INLINE Uint to_small_float(const Float& value) {
    const Float limited = clamp(value, 0.0f, 65535.0f);
    const Uint normal = (reinterpret<Uint>(limited) - half_exponent_shift) >> half_bits::dropped_count;
    const Uint denormal = as_uint(round_to_int(floor(min(limited, smallest_normal_half) * 0x1p24f)));
    const Uint finite = select(limited < smallest_normal_half, denormal, normal);
    const Uint half =
        select(is_nan(value), Uint(half_bits::quiet_nan), select(value == infinity, Uint(half_bits::exponent), finite));
    return half >> (half_bits::mantissa_count - MantissaBits);
}

TESSERA_INLINE Uint two_halves(const Float& low, const Float& high) {
#if defined(__F16C__) && defined(__AVX2__) && !defined(TESSERA_AVX512)
    // Convert both and interleave them. That is already the answer, unless one became infinite or is NaN.
    const Uint both = native::from_parts<Uint>([&](int p) {
        const __m128i lows = _mm256_cvtps_ph(low.part[p], _MM_FROUND_TO_NEAREST_INT),
                      highs = _mm256_cvtps_ph(high.part[p], _MM_FROUND_TO_NEAREST_INT);
        return Uint::Part(_mm256_setr_m128i(_mm_unpacklo_epi16(lows, highs), _mm_unpackhi_epi16(lows, highs)));
    });
    // Only the exponent of an infinity or NaN, which is all ones, carries into the sign's place when 1 is added to it.
    constexpr uint32_t in_each = 0x0001'0001;
    if (all_zero(((both & half_bits::exponent * in_each) + half_bits::exponent_one * in_each) &
                 half_bits::sign * in_each)) [[likely]]
        return both;
#endif
    return to_half(low) | to_half(high) << 16;
}

TESSERA_INLINE Uint to_rgba8(const Vec4& c) {
    return to_unorm<8>(c.x) | to_unorm<8>(c.y) << 8 | to_unorm<8>(c.z) << 16 | to_unorm<8>(c.w) << 24;
}

TESSERA_INLINE Vec4 from_rgba8(const Uint& word) {
    return {from_unorm<8>(word, 0), from_unorm<8>(word, 8), from_unorm<8>(word, 16), from_unorm<8>(word, 24)};
}

TESSERA_INLINE Vec4 from_rgba8_srgb(const Uint& word) {
    // Table look-ups are slow. Where all lanes have the same colour, one for each channel is enough.
    if (const uint32_t first = lane_of(word, 0); all_zero(word ^ first))
        return {srgb_table[first & 0xff], srgb_table[first >> 8 & 0xff], srgb_table[first >> 16 & 0xff],
                from_unorm<8>(word, 24)};
    return {linear_rgb(word), from_unorm<8>(word, 24)};
}

/// Whether this file has code for a format. The others go by way of any_format.h.
inline bool has_own_code(Format format) { return format <= Format::d24_s8; }

/// For r32ui, the colour holds the bits of integers. A depth is not rounded here: see depth_rounding.h.
TESSERA_INLINE PixelWords encode(Format format, const Vec4& c) {
    switch (format) {
        case Format::r8: return {to_unorm<8>(c.x)};
        case Format::rg8: return {to_unorm<8>(c.x) | to_unorm<8>(c.y) << 8};
        case Format::rgba8: return {to_rgba8(c)};
        case Format::rgba8_srgb: return {to_rgba8({linear_to_srgb(c.rgb()), c.w})};
        case Format::rgba16:
            return {to_unorm<16>(c.x) | to_unorm<16>(c.y) << 16, to_unorm<16>(c.z) | to_unorm<16>(c.w) << 16};
        case Format::rgb10a2:
            return {to_unorm<10>(c.x) | to_unorm<10>(c.y) << 10 | to_unorm<10>(c.z) << 20 | to_unorm<2>(c.w) << 30};
        case Format::r11g11b10f:
            return {to_small_float<6>(c.x) | to_small_float<6>(c.y) << 11 | to_small_float<5>(c.z) << 22};
        case Format::r16f: return {to_half(c.x)};
        case Format::rg16f: return {two_halves(c.x, c.y)};
        case Format::rgba16f: return {two_halves(c.x, c.y), two_halves(c.z, c.w)};
        case Format::rg32f: return {as_uint(c.x), as_uint(c.y)};
        case Format::rgba32f: return {as_uint(c.x), as_uint(c.y), as_uint(c.z), as_uint(c.w)};
        case Format::r32ui: return {reinterpret<Uint>(c.x)};
        default: return {as_uint(c.x)};
    }
}

TESSERA_INLINE Vec4 decode(Format format, const PixelWords& words) {
    const Uint &a = words[0], &b = words[1];
    switch (format) {
        case Format::r8: return {from_unorm<8>(a, 0), 0, 0, 1};
        case Format::rg8: return {from_unorm<8>(a, 0), from_unorm<8>(a, 8), 0, 1};
        case Format::rgba8: return from_rgba8(a);
        case Format::rgba8_srgb: return from_rgba8_srgb(a);
        case Format::rgba16:
            return {from_unorm<16>(a, 0), from_unorm<16>(a, 16), from_unorm<16>(b, 0), from_unorm<16>(b, 16)};
        case Format::rgb10a2:
            return {from_unorm<10>(a, 0), from_unorm<10>(a, 10), from_unorm<10>(a, 20), from_unorm<2>(a, 30)};
        case Format::r11g11b10f:
            // Each channel is a half without its sign and its lowest bits, so it only needs moving into a half's place.
            return {from_half(a << 4 & 0x7ff0), from_half(a >> 7 & 0x7ff0), from_half(a >> 17 & 0x7fe0), 1};
        case Format::r16f: return {from_half(a), 0, 0, 1};
        case Format::rg16f: return {from_half(a), from_half(a >> 16), 0, 1};
        case Format::rgba16f: return {from_half(a), from_half(a >> 16), from_half(b), from_half(b >> 16)};
        case Format::rg32f: return {as_float(a), as_float(b), 0, 1};
        case Format::rgba32f: return {as_float(a), as_float(b), as_float(words[2]), as_float(words[3])};
        case Format::r32ui: return {as_float(a), 0, 0, as_float(Uint(1))};
        default: return {as_float(a), 0, 0, 1};
    }
}

/// Calls `f<format, bytes>()`, turning a format into a constant so that only its own case of the codec is compiled.
template <class F>
TESSERA_INLINE decltype(auto) with_format(Format format, F f) {
    assert(has_own_code(format));
    switch (format) {
        case Format::r8: return f.template operator()<Format::r8, 1>();
        case Format::rg8: return f.template operator()<Format::rg8, 2>();
        case Format::rgba8: return f.template operator()<Format::rgba8, 4>();
        case Format::rgba8_srgb: return f.template operator()<Format::rgba8_srgb, 4>();
        case Format::rgba16: return f.template operator()<Format::rgba16, 8>();
        case Format::rgb10a2: return f.template operator()<Format::rgb10a2, 4>();
        case Format::r11g11b10f: return f.template operator()<Format::r11g11b10f, 4>();
        case Format::r16f: return f.template operator()<Format::r16f, 2>();
        case Format::rg16f: return f.template operator()<Format::rg16f, 4>();
        case Format::rgba16f: return f.template operator()<Format::rgba16f, 8>();
        case Format::rg32f: return f.template operator()<Format::rg32f, 8>();
        case Format::rgba32f: return f.template operator()<Format::rgba32f, 16>();
        case Format::r32ui: return f.template operator()<Format::r32ui, 4>();
        default: return f.template operator()<Format::r32f, 4>();  // Depths too.
    }
}

}  // namespace TESSERA_ISA
}  // namespace tessera
