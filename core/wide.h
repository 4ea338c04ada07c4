// Wide numbers: 16 lanes, held as an array of the processor's own vectors.
//
// Every operation gives the same bits on SSE2, AVX2, AVX-512 and NEON. Where those disagree (NaN in min and max,
// conversions that overflow, large shifts) this file states one result. The layout in memory is also the same on all.
#pragma once

#include <bit>
#include <cstdint>
#include <utility>

#include <tessera/core/vector.h>

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "Fast maths changes results between machines. Compile without -ffast-math and -ffinite-math-only."
#endif
// clang has no AVX-512 without fused instructions, but it can be told never to choose them.
#if defined(__clang__) && defined(__AVX512F__)
#pragma clang fp contract(off)
#elif defined(__FMA__)
#error "Fused multiply-add changes results between machines. Compile with -mno-fma -ffp-contract=off."
#endif

// Wide code lives in a namespace for its instruction set, so that the linker never mixes two builds of a function.
#if defined(__AVX512VL__) && defined(__AVX512BW__) && defined(__AVX512DQ__)
#include <immintrin.h>
#define TESSERA_ISA avx512
#define TESSERA_AVX512
#elif defined(__AVX2__)
#include <immintrin.h>
#define TESSERA_ISA avx2
#elif defined(__SSE2__)
#include <emmintrin.h>
#define TESSERA_ISA sse2
#elif defined(__aarch64__)
#include <arm_neon.h>
#define TESSERA_ISA neon
#else
#error "Tessera needs x86-64 or arm64."
#endif

namespace tessera {
inline namespace TESSERA_ISA {
struct Mask;
template <class T>
struct Wide;
}  // namespace TESSERA_ISA

namespace detail {
template <class T>
inline constexpr int component_count<Wide<T>> = 0;
template <>
inline constexpr int component_count<Mask> = 0;
}  // namespace detail

inline namespace TESSERA_ISA {

inline constexpr int lane_count = 16;

/// The processor's own vectors, and the few operations that the compiler's vector extensions lack.
namespace native {

#if defined(TESSERA_AVX512)
inline constexpr int width = 16;
#elif defined(__AVX2__)
inline constexpr int width = 8;
#else
inline constexpr int width = 4;
#endif
inline constexpr int parts = lane_count / width;

template <class T, int Count>
struct VectorOf {
    using Type __attribute__((vector_size(sizeof(T) * Count))) = T;
};
template <class T, int Count = width>
using Of = typename VectorOf<T, Count>::Type;

using Floats = Of<float>;
using Ints = Of<int32_t>;

// Subtracting zero keeps the sign of -0, which adding would lose.
template <class T>
TESSERA_INLINE Of<T> broadcast(T value) {
    return value - Of<T>{};
}

#if defined(TESSERA_AVX512)
// The forms without a mask pass an undefined vector, of which g++ 12 warns.
inline constexpr __mmask16 whole = 0xffff;
TESSERA_INLINE Floats sqrt(Floats a) { return _mm512_maskz_sqrt_ps(whole, a); }
TESSERA_INLINE Floats min(Floats a, Floats b) { return _mm512_maskz_min_ps(whole, a, b); }
TESSERA_INLINE Floats max(Floats a, Floats b) { return _mm512_maskz_max_ps(whole, a, b); }
TESSERA_INLINE Floats round(Floats a) {
    return _mm512_maskz_roundscale_ps(whole, a, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
}
TESSERA_INLINE Floats floor(Floats a) {
    return _mm512_maskz_roundscale_ps(whole, a, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
}
TESSERA_INLINE Ints round_to_int(Floats a) { return Ints(_mm512_maskz_cvtps_epi32(whole, a)); }
TESSERA_INLINE uint32_t sign_bits(Ints a) { return _mm512_movepi32_mask(__m512i(a)); }
TESSERA_INLINE Ints blend(Ints mask, Ints a, Ints b) { return mask != 0 ? a : b; }
#elif defined(__AVX2__)
TESSERA_INLINE Floats sqrt(Floats a) { return _mm256_sqrt_ps(a); }
TESSERA_INLINE Floats min(Floats a, Floats b) { return _mm256_min_ps(a, b); }
TESSERA_INLINE Floats max(Floats a, Floats b) { return _mm256_max_ps(a, b); }
TESSERA_INLINE Floats round(Floats a) { return _mm256_round_ps(a, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC); }
TESSERA_INLINE Floats floor(Floats a) { return _mm256_floor_ps(a); }
TESSERA_INLINE Ints round_to_int(Floats a) { return Ints(_mm256_cvtps_epi32(a)); }
TESSERA_INLINE uint32_t sign_bits(Ints a) { return static_cast<uint32_t>(_mm256_movemask_ps(Floats(a))); }
TESSERA_INLINE Ints blend(Ints mask, Ints a, Ints b) {
    return Ints(_mm256_blendv_ps(Floats(b), Floats(a), Floats(mask)));
}
#elif defined(__SSE2__)
TESSERA_INLINE Floats sqrt(Floats a) { return _mm_sqrt_ps(a); }
TESSERA_INLINE Floats min(Floats a, Floats b) { return _mm_min_ps(a, b); }
TESSERA_INLINE Floats max(Floats a, Floats b) { return _mm_max_ps(a, b); }
TESSERA_INLINE Ints blend(Ints mask, Ints a, Ints b) { return (mask & a) | (~mask & b); }
TESSERA_INLINE Floats round(Floats a) {
    constexpr float no_fraction = 0x1p23f;  // From here up every float is whole, so adding it rounds.
    const Ints sign = Ints(a) & INT32_MIN;
    const auto magnitude = Floats(Ints(a) ^ sign);
    return Floats(blend(magnitude < no_fraction, Ints(magnitude + no_fraction - no_fraction) | sign, Ints(a)));
}
TESSERA_INLINE Floats floor(Floats a) {
    const Floats nearest = round(a);
    return nearest - Floats((nearest > a) & Ints(broadcast(1.0f)));
}
TESSERA_INLINE Ints round_to_int(Floats a) { return Ints(_mm_cvtps_epi32(a)); }
TESSERA_INLINE uint32_t sign_bits(Ints a) { return static_cast<uint32_t>(_mm_movemask_ps(Floats(a))); }
#else
TESSERA_INLINE Floats sqrt(Floats a) { return vsqrtq_f32(a); }
TESSERA_INLINE Floats min(Floats a, Floats b) { return vbslq_f32(vcltq_f32(a, b), a, b); }
TESSERA_INLINE Floats max(Floats a, Floats b) { return vbslq_f32(vcgtq_f32(a, b), a, b); }
TESSERA_INLINE Floats round(Floats a) { return vrndnq_f32(a); }
TESSERA_INLINE Floats floor(Floats a) { return vrndmq_f32(a); }
TESSERA_INLINE Ints round_to_int(Floats a) { return vcvtnq_s32_f32(a); }
TESSERA_INLINE uint32_t sign_bits(Ints a) { return static_cast<uint32_t>(vaddvq_s32((a >> 31) & Ints{1, 2, 4, 8})); }
TESSERA_INLINE Ints blend(Ints mask, Ints a, Ints b) { return vbslq_s32(uint32x4_t(mask), a, b); }
#endif

/// Builds a wide value from `f(part)`, for each of its native vectors.
template <class Result, class F>
TESSERA_INLINE Result from_parts(F f) {
    Result result;
    result.part[0] = f(0);
    if constexpr (parts > 1) result.part[1] = f(1);
    if constexpr (parts == 4) {
        result.part[2] = f(2);
        result.part[3] = f(3);
    }
    return result;
}

}  // namespace native

#define TESSERA_NO_BRANCHING                                                                                           \
    __attribute__((                                                                                                    \
        unavailable("each lane has its own value, so it cannot steer if, while or ?:. Write select(condition, a, b), " \
                    "when() or loop()")))

/// A truth value in each lane. Branch on it with `select`, `when` or `loop`.
struct alignas(64) Mask {
    mutable native::Ints part[native::parts];  // As in Wide.

    Mask() = default;
    template <std::same_as<bool> Bool>
    TESSERA_INLINE Mask(Bool value) {
        *this = native::from_parts<Mask>([=](int) { return native::broadcast<int32_t>(value ? -1 : 0); });
    }

    TESSERA_NO_BRANCHING explicit operator bool() const;

    TESSERA_INLINE friend Mask operator!(const Mask& a) {
        return native::from_parts<Mask>([&](int p) { return ~a.part[p]; });
    }
    TESSERA_INLINE friend Mask operator&&(const Mask& a, const Mask& b) {
        return native::from_parts<Mask>([&](int p) { return a.part[p] & b.part[p]; });
    }
    TESSERA_INLINE friend Mask operator||(const Mask& a, const Mask& b) {
        return native::from_parts<Mask>([&](int p) { return a.part[p] | b.part[p]; });
    }

    // With a plain bool on one side, the language's own operators would fit as well as those above.
    TESSERA_INLINE friend Mask operator&&(const Mask& a, std::same_as<bool> auto b) { return a && Mask(b); }
    TESSERA_INLINE friend Mask operator&&(std::same_as<bool> auto a, const Mask& b) { return Mask(a) && b; }
    TESSERA_INLINE friend Mask operator||(const Mask& a, std::same_as<bool> auto b) { return a || Mask(b); }
    TESSERA_INLINE friend Mask operator||(std::same_as<bool> auto a, const Mask& b) { return Mask(a) || b; }
};

/// A number in each lane. Integers wrap around, and a shift uses the low five bits of its count.
template <class T>
struct alignas(64) Wide {
    using Part = native::Of<T>;
    static constexpr bool integral = std::is_integral_v<T>;

    // Nothing changes a const one. But without `mutable`, g++ 12 also writes each const local to the stack.
    mutable Part part[native::parts];

    Wide() = default;
    /// The same number in every lane. An integer is never made from a float unasked: use `to_int`.
    template <class U>
    requires(std::is_integral_v<U> || (std::is_floating_point_v<U> && !integral)) TESSERA_INLINE Wide(U value) {
        *this = native::from_parts<Wide>([=](int) { return native::broadcast(static_cast<T>(value)); });
    }

    TESSERA_NO_BRANCHING explicit operator bool() const;

    // Signed overflow is undefined, so arithmetic on integers goes through unsigned lanes.
#define TESSERA_WIDE_OPERATOR(op)                                                                               \
    TESSERA_INLINE friend Wide operator op(const Wide& a, const Wide& b) {                                      \
        using Operand = native::Of<std::conditional_t<integral, uint32_t, T>>;                                  \
        return native::from_parts<Wide>([&](int p) { return Part(Operand(a.part[p]) op Operand(b.part[p])); }); \
    }                                                                                                           \
    TESSERA_INLINE friend Wide& operator op##=(Wide& a, const Wide& b) { return a = a op b; }
    TESSERA_WIDE_OPERATOR(+)
    TESSERA_WIDE_OPERATOR(-)
    TESSERA_WIDE_OPERATOR(*)
    TESSERA_WIDE_OPERATOR(&)
    TESSERA_WIDE_OPERATOR(|)
    TESSERA_WIDE_OPERATOR(^)
#undef TESSERA_WIDE_OPERATOR

#define TESSERA_WIDE_COMPARISON(op)                                                     \
    TESSERA_INLINE friend Mask operator op(const Wide& a, const Wide& b) {              \
        return native::from_parts<Mask>([&](int p) { return a.part[p] op b.part[p]; }); \
    }
    TESSERA_WIDE_COMPARISON(<)
    TESSERA_WIDE_COMPARISON(<=)
    TESSERA_WIDE_COMPARISON(>)
    TESSERA_WIDE_COMPARISON(>=)
    TESSERA_WIDE_COMPARISON(==)
    TESSERA_WIDE_COMPARISON(!=)
#undef TESSERA_WIDE_COMPARISON

    /// Integer division truncates. As in Direct3D, dividing by 0 sets every bit, of the remainder too.
    TESSERA_INLINE friend Wide operator/(const Wide& a, const Wide& b) {
        return native::from_parts<Wide>([&](int p) {
            if constexpr (integral) {
                Part quotient = ~Part{};
                for (int i = 0; i < native::width; ++i) {
                    if (b.part[p][i] != 0) quotient[i] = static_cast<T>(int64_t{a.part[p][i]} / b.part[p][i]);
                }
                return quotient;
            } else {
                return a.part[p] / b.part[p];
            }
        });
    }
    TESSERA_INLINE friend Wide& operator/=(Wide& a, const Wide& b) { return a = a / b; }
    TESSERA_INLINE friend Wide operator%(const Wide& a, const Wide& b) {
        static_assert(integral, "% is for integers; for Float use fmod(a, b), or GLSL's mod(a, b)");
        const Mask by_zero = b == 0;
        const Wide rest = a - a / b * b;
        return native::from_parts<Wide>([&](int p) { return rest.part[p] | Part(by_zero.part[p]); });
    }

    TESSERA_INLINE friend Wide operator-(const Wide& a) {
        if constexpr (integral) {
            return 0 - a;
        } else {
            return native::from_parts<Wide>([&](int p) { return -a.part[p]; });
        }
    }
    TESSERA_INLINE friend Wide operator~(const Wide& a) { return a ^ -1; }

    TESSERA_INLINE friend Wide operator<<(const Wide& a, int count) {
        return native::from_parts<Wide>([&](int p) { return Part(native::Of<uint32_t>(a.part[p]) << (count & 31)); });
    }
    TESSERA_INLINE friend Wide operator>>(const Wide& a, int count) {
        return native::from_parts<Wide>([&](int p) { return a.part[p] >> (count & 31); });
    }
    TESSERA_INLINE friend Wide operator<<(const Wide& a, const Wide& count) {
        using Bits = native::Of<uint32_t>;
        return native::from_parts<Wide>([&](int p) { return Part(Bits(a.part[p]) << Bits(count.part[p] & 31)); });
    }
    TESSERA_INLINE friend Wide operator>>(const Wide& a, const Wide& count) {
        return native::from_parts<Wide>([&](int p) { return a.part[p] >> (count.part[p] & 31); });
    }
};

using Float = Wide<float>;
using Int = Wide<int32_t>;
using Uint = Wide<uint32_t>;
using Vec2 = Vector<Float, 2>;
using Vec3 = Vector<Float, 3>;
using Vec4 = Vector<Float, 4>;
using Int2 = Vector<Int, 2>;
using Int3 = Vector<Int, 3>;
using Int4 = Vector<Int, 4>;
using Uint2 = Vector<Uint, 2>;
using Uint3 = Vector<Uint, 3>;
using Uint4 = Vector<Uint, 4>;
using Mat2 = Matrix<Float, 2>;
using Mat3 = Matrix<Float, 3>;
using Mat4 = Matrix<Float, 4>;

namespace native {

/// The same bits as another wide type, a NaN's included.
template <class To, class From>
TESSERA_INLINE To reinterpret(const From& a) {
    using Part = std::remove_reference_t<decltype(std::declval<To&>().part[0])>;
    return from_parts<To>([&](int p) { return Part(a.part[p]); });
}

template <class T>
TESSERA_INLINE T blend(const Mask& mask, const T& a, const T& b) {
    return reinterpret<T>(
        from_parts<Int>([&](int p) { return blend(mask.part[p], Ints(a.part[p]), Ints(b.part[p])); }));
}

/// Bit i is the sign of lane i. Not for shaders: which pixels share a batch must never show in a result.
template <class T>
TESSERA_INLINE uint32_t sign_bits(const T& a) {
    uint32_t bits = sign_bits(Ints(a.part[0]));
    for (int p = 1; p < parts; ++p) bits |= sign_bits(Ints(a.part[p])) << p * width;
    return bits;
}

/// Not for shaders, for the same reason.
TESSERA_INLINE bool any(const Mask& mask) {
    Ints merged = mask.part[0];
    for (int p = 1; p < parts; ++p) merged |= mask.part[p];
    return sign_bits(merged) != 0;
}

/// Gives all lanes of each quad the value of one of them. Lanes 0..7 are the top row of four quads, and 8..15 the
/// bottom.
template <int Right, int Down>
TESSERA_INLINE Float quad_corner(const Float& v) {
    return from_parts<Float>([&](int p) {
        const Floats row = v.part[(Down * 8 + p * width % 8) / width];
        return [&]<int... I>(std::integer_sequence<int, I...>) {
            return __builtin_shufflevector(row, row, (Down * 8 % width + (I & 6) + Right)...);
        }
        (std::make_integer_sequence<int, width>{});
    });
}

}  // namespace native

/// `a` where the mask holds, else `b`.
TESSERA_INLINE Float select(const Mask& mask, const Float& a, const Float& b) { return native::blend(mask, a, b); }
TESSERA_INLINE Mask select(const Mask& mask, const Mask& a, const Mask& b) { return native::blend(mask, a, b); }
template <std::integral T>
TESSERA_INLINE Wide<T> select(const Mask& mask, const Wide<T>& a, const std::type_identity_t<Wide<T>>& b) {
    return native::blend(mask, a, b);
}

TESSERA_INLINE Mask is_nan(const Float& a) { return !(a <= __builtin_inff()); }

namespace native {

/// `a < b ? a : b` and `a > b ? a : b`, so both give `b` if either is NaN. Each is one instruction.
TESSERA_INLINE Float lesser(const Float& a, const Float& b) {
    return from_parts<Float>([&](int p) { return min(a.part[p], b.part[p]); });
}
TESSERA_INLINE Float greater(const Float& a, const Float& b) {
    return from_parts<Float>([&](int p) { return max(a.part[p], b.part[p]); });
}

}  // namespace native

/// As on a GPU, if one of the two is NaN the result is the other. For a constant `b` the test costs nothing.
TESSERA_INLINE Float min(const Float& a, const Float& b) {
    return select(b <= __builtin_inff(), native::lesser(a, b), a);
}
TESSERA_INLINE Float max(const Float& a, const Float& b) {
    return select(b <= __builtin_inff(), native::greater(a, b), a);
}
template <std::integral T>
TESSERA_INLINE Wide<T> min(const Wide<T>& a, const std::type_identity_t<Wide<T>>& b) {
    return native::from_parts<Wide<T>>([&](int p) { return a.part[p] < b.part[p] ? a.part[p] : b.part[p]; });
}
template <std::integral T>
TESSERA_INLINE Wide<T> max(const Wide<T>& a, const std::type_identity_t<Wide<T>>& b) {
    return native::from_parts<Wide<T>>([&](int p) { return a.part[p] > b.part[p] ? a.part[p] : b.part[p]; });
}

TESSERA_INLINE Float sqrt(const Float& a) {
    return native::from_parts<Float>([&](int p) { return native::sqrt(a.part[p]); });
}
/// Ties go to the even neighbour.
TESSERA_INLINE Float round(const Float& a) {
    return native::from_parts<Float>([&](int p) { return native::round(a.part[p]); });
}
TESSERA_INLINE Float floor(const Float& a) {
    return native::from_parts<Float>([&](int p) { return native::floor(a.part[p]); });
}
TESSERA_INLINE Float abs(const Float& a) { return native::reinterpret<Float>(native::reinterpret<Int>(a) & INT32_MAX); }

/// A float's bits. Every NaN gives 0x7fc00000, since processors disagree on a NaN's sign and payload.
TESSERA_INLINE Uint as_uint(const Float& a) {
    return select(is_nan(a), Uint(0x7fc00000), native::reinterpret<Uint>(a));
}
TESSERA_INLINE Uint as_uint(const Int& a) { return native::reinterpret<Uint>(a); }
TESSERA_INLINE Int as_int(const Uint& a) { return native::reinterpret<Int>(a); }
TESSERA_INLINE Float as_float(const Uint& bits) { return native::reinterpret<Float>(bits); }
// These two are templates so that a plain number still goes to the forms above.
template <std::same_as<float> T>
TESSERA_INLINE Int as_int(const Wide<T>& a) {
    return as_int(as_uint(a));
}
template <std::same_as<int32_t> T>
TESSERA_INLINE Float as_float(const Wide<T>& bits) {
    return native::reinterpret<Float>(bits);
}

template <std::integral T>
TESSERA_INLINE Float to_float(const Wide<T>& a) {
    return native::from_parts<Float>([&](int p) { return __builtin_convertvector(a.part[p], native::Floats); });
}

/// Truncates towards zero. What is out of range gives the nearest int, and NaN gives 0.
TESSERA_INLINE Int to_int(const Float& a) {
    const Float in_range = select(abs(a) < 0x1p31f, a, 0);
    const Int whole =
        native::from_parts<Int>([&](int p) { return __builtin_convertvector(in_range.part[p], native::Ints); });
    return select(a >= 0x1p31f, Int(INT32_MAX), select(a <= -0x1p31f, Int(INT32_MIN), whole));
}

namespace native {

/// To the nearest, ties to even. The caller makes sure that the result fits: otherwise processors disagree.
TESSERA_INLINE Int round_to_int(const Float& in_range) {
    return from_parts<Int>([&](int p) { return round_to_int(in_range.part[p]); });
}

}  // namespace native
}  // namespace TESSERA_ISA

}  // namespace tessera
