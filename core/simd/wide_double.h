#pragma once

#include "core/simd/lanes.h"

namespace tessera {
inline namespace TESSERA_ISA {

/// A double in each lane, for the device's few sums that must be exact or be rounded to float only once.
class Double {
public:
    Double() = default;
    TESSERA_INLINE Double(double value) { *this = from_rows(value, value); }

    template <class T>
    TESSERA_INLINE explicit Double(const Wide<T>& value) {
        unroll<pieces>([&](int i) { piece_[i] = widen<T>(value.part[i / 2], i % 2); });
    }

    /// A block's value from those of its two rows.
    TESSERA_INLINE static Double from_rows(double top, double bottom) {
        Double result;
        unroll<pieces>([&](int i) { result.piece_[i] = (i < pieces / 2 ? top : bottom) - Doubles{}; });
        return result;
    }

#define TESSERA_DOUBLE_OPERATOR(op)                                              \
    TESSERA_INLINE friend Double operator op(const Double& a, const Double& b) { \
        return each_piece([](Doubles p, Doubles q) { return p op q; }, a, b);    \
    }
    TESSERA_DOUBLE_OPERATOR(+)
    TESSERA_DOUBLE_OPERATOR(-)
    TESSERA_DOUBLE_OPERATOR(*)
    TESSERA_DOUBLE_OPERATOR(/)
#undef TESSERA_DOUBLE_OPERATOR

    TESSERA_INLINE friend Double max(const Double& a, const Double& b) { return each_piece(larger, a, b); }
    TESSERA_INLINE friend Double min(const Double& a, const Double& b) { return each_piece(smaller, a, b); }

    TESSERA_INLINE Float rounded() const { return narrow<float>(); }
    /// Towards zero. The caller makes sure that the result fits.
    TESSERA_INLINE Int truncated() const { return narrow<int32_t>(); }

    TESSERA_INLINE void store(double* lanes) const {
        unroll<pieces>([&](int i) { write(lanes + i * piece_width, piece_[i]); });
    }

    /// Each lane takes the value of the lane that it names.
    TESSERA_INLINE Double of_lanes(const Int& lanes) const {
        Double result;
#if defined(TESSERA_AVX512)
        unroll<pieces>([&](int i) {
            const __m512i picks = _mm512_maskz_cvtepi32_epi64(0xff, __m256i(native::row_of(lanes.part[0], i)));
            result.piece_[i] = _mm512_permutex2var_pd(piece_[0], picks, piece_[1]);
        });
#elif defined(__AVX2__)
        // The low and the high words are picked apart. Splitting them, and joining them, swap the middle pairs of
        // lanes.
        const auto swapped = [](auto v) { return native::Ints(_mm256_permute4x64_epi64(__m256i(v), 0b11'01'10'00)); };
        Int low, high, picks;
        unroll<native::parts>([&](ptrdiff_t p) {
            const auto first = native::Floats(piece_[2 * p]), second = native::Floats(piece_[2 * p + 1]);
            low.part[p] = swapped(native::shuffle<0, 2, 4, 6>(first, second));
            high.part[p] = swapped(native::shuffle<1, 3, 5, 7>(first, second));
            picks.part[p] = swapped(lanes.part[p]);
        });
        const auto lows = reinterpret<Float>(tessera::of_lanes(low, picks)),
                   highs = reinterpret<Float>(tessera::of_lanes(high, picks));
        unroll<native::parts>([&](ptrdiff_t p) {
            result.piece_[2 * p] = Doubles(native::shuffle<0, 4, 1, 5>(lows.part[p], highs.part[p]));
            result.piece_[2 * p + 1] = Doubles(native::shuffle<2, 6, 3, 7>(lows.part[p], highs.part[p]));
        });
#else
        double values[lane_count];
        store(values);
        const auto picks = lanes_of(lanes);
        unroll<lane_count>(
            [&](int lane) { result.piece_[lane / piece_width][lane % piece_width] = values[picks[lane]]; });
#endif
        return result;
    }

private:
    static constexpr int pieces = 2 * native::parts;
    static constexpr ptrdiff_t piece_width = native::width / 2;
    using Doubles = native::Of<double, piece_width>;

#if defined(TESSERA_AVX512)
    TESSERA_INLINE static Doubles larger(Doubles a, Doubles b) { return _mm512_maskz_max_pd(0xff, a, b); }
    TESSERA_INLINE static Doubles smaller(Doubles a, Doubles b) { return _mm512_maskz_min_pd(0xff, a, b); }
    template <class T>
    TESSERA_INLINE static Doubles widen(native::Of<T> part, int half) {
        const auto eight = native::row_of(part, half);
        return std::is_integral_v<T> ? _mm512_maskz_cvtepi32_pd(0xff, __m256i(eight))
                                     : _mm512_maskz_cvtps_pd(0xff, __m256(eight));
    }
#elif defined(__AVX2__)
    TESSERA_INLINE static Doubles larger(Doubles a, Doubles b) { return _mm256_max_pd(a, b); }
    TESSERA_INLINE static Doubles smaller(Doubles a, Doubles b) { return _mm256_min_pd(a, b); }

    template <class T>
    TESSERA_INLINE static Doubles widen(native::Of<T> part, int half) {
        const native::Four four = native::group_of(native::Floats(part), half);
        return std::is_integral_v<T> ? _mm256_cvtepi32_pd(__m128i(four)) : _mm256_cvtps_pd(four);
    }
#else
    TESSERA_INLINE static Doubles larger(Doubles a, Doubles b) { return a > b ? a : b; }
    TESSERA_INLINE static Doubles smaller(Doubles a, Doubles b) { return a < b ? a : b; }

    template <class T>
    TESSERA_INLINE static Doubles widen(native::Of<T> part, int half) {
        return Doubles{static_cast<double>(part[2 * half]), static_cast<double>(part[2 * half + 1])};
    }
#endif

    template <class F>
    TESSERA_INLINE static Double each_piece(F f, const Double& a, const Double& b) {
        Double result;
        unroll<pieces>([&](int i) { result.piece_[i] = f(a.piece_[i], b.piece_[i]); });
        return result;
    }

    template <class T>
    TESSERA_INLINE Wide<T> narrow() const {
        return native::from_parts<Wide<T>>([&](ptrdiff_t p) {
            const auto low = __builtin_convertvector(piece_[2 * p], native::Of<T, piece_width>);
            const auto high = __builtin_convertvector(piece_[2 * p + 1], native::Of<T, piece_width>);
#if defined(TESSERA_AVX512)
            return native::join_rows(low, high);
#elif defined(__AVX2__)
            return native::Of<T>(native::from_groups([&](int group) { return native::Four(group == 0 ? low : high); }));
#else
            return __builtin_shufflevector(low, high, 0, 1, 2, 3);
#endif
        });
    }

    mutable Doubles piece_[pieces];  // As in Wide.
};

}  // namespace TESSERA_ISA
}  // namespace tessera
