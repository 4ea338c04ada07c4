// Moving data between lanes and memory. This is for the device alone: a shader never sees which lanes it runs in.
//
// A wide value has 16 lanes on every processor. It is held in `native::parts` of the processor's own vectors, each of
// `native::width` lanes: one of 16 with AVX-512, two of 8 with AVX2, and otherwise four of 4. A "group" is four lanes.
// Shuffles within groups are the cheapest, so most functions here move whole groups, and then shuffle those.
//
// Where the lanes are pixels, lanes 0 to 7 are the top row of a block, and lanes 8 to 15 its bottom row.
#pragma once

#include <array>
#include <cassert>
#include <cstddef>
#include <cstring>
#include <utility>

#include <tessera/core/wide_math.h>

namespace tessera {
inline namespace TESSERA_ISA {

using native::any;
using native::greater;
using native::lesser;
using native::reinterpret;
using native::round_to_int;
using native::sign_bits;

/// One bit for each lane.
using LaneBits = uint32_t;
inline constexpr LaneBits all_lanes = 0xffff;

TESSERA_INLINE bool all(const Mask& mask) {
    native::Ints merged = mask.part[0];
    for (int p = 1; p < native::parts; ++p) merged &= mask.part[p];
    return sign_bits(merged) == (1U << native::width) - 1;
}

/// `all(value == 0)`, without making the mask.
template <std::integral T>
TESSERA_INLINE bool all_zero(const Wide<T>& value) {
#if defined(TESSERA_AVX512)
    return _mm512_test_epi32_mask(__m512i(value.part[0]), __m512i(value.part[0])) == 0;
#else
    auto merged = value.part[0];
    for (int p = 1; p < native::parts; ++p) merged |= value.part[p];
    return sign_bits(merged == 0) == (1U << native::width) - 1;
#endif
}

template <class T>
TESSERA_INLINE T read(const void* source) {
    T value;
    std::memcpy(static_cast<void*>(&value), source, sizeof value);
    return value;
}

template <class T>
TESSERA_INLINE void write(void* destination, const T& value) {
    std::memcpy(destination, &value, sizeof value);
}

/// Calls `f(0)`, `f(1)`, ... unrolled, so that each index is a constant to the compiler.
template <int Count, class F>
TESSERA_INLINE void unroll(F f) {
    [&]<int... I>(std::integer_sequence<int, I...>) { (f(I), ...); }
    (std::make_integer_sequence<int, Count>{});
}

/// Builds a wide value from `f(lane)`.
template <class T, class F>
TESSERA_INLINE Wide<T> from_lanes(F f) {
    return native::from_parts<Wide<T>>([&](int p) {
        return [&]<int... I>(std::integer_sequence<int, I...>) { return native::Of<T>{f(p * native::width + I)...}; }
        (std::make_integer_sequence<int, native::width>{});
    });
}

template <class T>
TESSERA_INLINE Wide<T> load_lanes(const T* source) {
    return native::from_parts<Wide<T>>([&](ptrdiff_t p) { return read<native::Of<T>>(source + p * native::width); });
}

template <class T>
TESSERA_INLINE void store_lanes(T* destination, const Wide<T>& value) {
#if defined(TESSERA_AVX512)
    // A load of one lane from the upper half of a 64-byte store waits until the store has reached the cache. So store
    // two halves. The empty asm keeps the compiler from joining them again.
    const auto& whole = value.part[0];
    write(destination, __builtin_shufflevector(whole, whole, 0, 1, 2, 3, 4, 5, 6, 7));
    asm("" : "+m"(*destination));
    write(destination + 8, __builtin_shufflevector(whole, whole, 8, 9, 10, 11, 12, 13, 14, 15));
#else
    unroll<native::parts>([&](ptrdiff_t p) { write(destination + p * native::width, value.part[p]); });
#endif
}

/// The lanes as an array, for scalar code to index.
template <class T>
TESSERA_INLINE std::array<T, lane_count> lanes_of(const Wide<T>& value) {
    std::array<T, lane_count> lanes;
    store_lanes(lanes.data(), value);
    // Reading the lanes back from memory is quicker than the extractions that the compiler would put in its place.
    asm("" : "+m"(lanes));
    return lanes;
}

template <class T>
TESSERA_INLINE T lane_of(const Wide<T>& value, int lane) {
    assert(lane >= 0 && lane < lane_count);
    return value.part[lane / native::width][lane % native::width];
}

/// Towards zero. Where the result does not fit, processors disagree.
TESSERA_INLINE Int truncate(const Float& value) {
    return native::from_parts<Int>([&](int p) { return __builtin_convertvector(value.part[p], native::Ints); });
}

/// Each lane takes the value of the lane that it names.
TESSERA_INLINE Int of_lanes(const Int& value, const Int& lanes) {
    assert(all_zero(lanes & ~(lane_count - 1)));
#if defined(TESSERA_AVX512)
    return native::from_parts<Int>([&](int) {
        return native::Ints(
            _mm512_maskz_permutexvar_epi32(native::whole, __m512i(lanes.part[0]), __m512i(value.part[0])));
    });
#elif defined(__AVX2__)
    // A permute reaches into only one part. So pick from each of the two, and then choose between the results.
    return native::from_parts<Int>([&](int p) {
        const auto of_part = [&](int from) {
            return native::Ints(_mm256_permutevar8x32_epi32(__m256i(value.part[from]), __m256i(lanes.part[p])));
        };
        return native::blend(lanes.part[p] > 7, of_part(1), of_part(0));
    });
#else
    const auto values = lanes_of(value), picks = lanes_of(lanes);
    return from_lanes<int32_t>([&](int lane) { return values[picks[lane]]; });
#endif
}

TESSERA_INLINE Int lane_index() {
    return from_lanes<int32_t>([](int lane) { return lane; });
}
/// A lane's place in a block of 8x2 pixels.
TESSERA_INLINE Int lane_column() {
    return from_lanes<int32_t>([](int lane) { return lane % 8; });
}
TESSERA_INLINE Int lane_row() {
    return from_lanes<int32_t>([](int lane) { return lane / 8; });
}

/// The reverse of `sign_bits`.
TESSERA_INLINE Mask mask_from_bits(LaneBits bits) {
    const Uint own_bit = from_lanes<uint32_t>([](int lane) { return 1U << lane; });
    return (Uint(bits) & own_bit) == own_bit;
}

/// Calls `f(lane)` for each bit that is set, lowest first.
template <class F>
TESSERA_INLINE void for_each_lane(LaneBits bits, F f) {
    for (; bits != 0; bits &= bits - 1) f(std::countr_zero(bits));
}

namespace native {

using Four = Of<float, 4>;

/// Lane i takes element `Source(i)` of `a` followed by `b`.
template <auto Source, class V>
TESSERA_INLINE V permute(V a, V b) {
    return [&]<int... I>(std::integer_sequence<int, I...>) { return __builtin_shufflevector(a, b, Source(I)...); }
    (std::make_integer_sequence<int, width>{});
}

/// A pattern for `permute`: every group makes the same four picks, 0 to 3 from its part of `a` and 4 to 7 from `b`.
template <int... Picks>
constexpr int within_group(int lane) {
    const int pick = std::array{Picks...}[lane % 4];
    return lane / 4 * 4 + pick % 4 + pick / 4 * width;
}

/// A pattern: each lane takes the element with its quad's number, in a vector that starts at this lane of a block.
template <int FirstLane>
constexpr int quad_of(int lane) {
    return (FirstLane + lane) % 8 / 2;
}

/// Picks elements of `a`, and of `b` (numbered from 4), within each group of four lanes. The usual picks are:
///
///     <0, 2, 4, 6>  a0 a2 b0 b2      <0, 4, 1, 5>  a0 b0 a1 b1      <0, 1, 4, 5>  a0 a1 b0 b1
///     <1, 3, 5, 7>  a1 a3 b1 b3      <2, 6, 3, 7>  a2 b2 a3 b3      <2, 3, 6, 7>  a2 a3 b2 b3
///     (take pairs apart)             (put pairs together)           (join halves)
template <int... Picks>
TESSERA_INLINE Floats shuffle(Floats a, Floats b) {
    return permute<within_group<Picks...>>(a, b);
}

/// Builds a native vector from `f(group)`, for each of its groups of four lanes.
template <class F>
TESSERA_INLINE Floats from_groups(F f) {
#if defined(TESSERA_AVX512)
    return _mm512_insertf32x4(_mm512_insertf32x4(_mm512_insertf32x4(_mm512_castps128_ps512(f(0)), f(1), 1), f(2), 2),
                              f(3), 3);
#elif defined(__AVX2__)
    return _mm256_insertf128_ps(_mm256_castps128_ps256(f(0)), f(1), 1);
#else
    return f(0);
#endif
}

TESSERA_INLINE Four group_of(Floats v, [[maybe_unused]] int group) {
#if defined(TESSERA_AVX512)
    return group == 0   ? __builtin_shufflevector(v, v, 0, 1, 2, 3)
           : group == 1 ? _mm512_maskz_extractf32x4_ps(0xff, v, 1)
           : group == 2 ? _mm512_maskz_extractf32x4_ps(0xff, v, 2)
                        : _mm512_maskz_extractf32x4_ps(0xff, v, 3);
#elif defined(__AVX2__)
    return group == 0 ? _mm256_castps256_ps128(v) : _mm256_extractf128_ps(v, 1);
#else
    return v;
#endif
}

#if defined(TESSERA_AVX512)
// Here one vector holds both rows of a block.
template <class Row>
TESSERA_INLINE auto join_rows(Row top, Row bottom) {
    return __builtin_shufflevector(top, bottom, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
}
template <class V>
TESSERA_INLINE auto row_of(V v, int row) {
    return row == 0 ? __builtin_shufflevector(v, v, 0, 1, 2, 3, 4, 5, 6, 7)
                    : __builtin_shufflevector(v, v, 8, 9, 10, 11, 12, 13, 14, 15);
}

/// A pattern: the even elements, or the odd ones.
template <int First>
constexpr int every_other(int lane) {
    return 2 * lane + First;
}
/// A pattern: where group q holds four numbers of quad q, each lane takes one of those of its own quad.
template <int Component>
constexpr int of_own_quad(int lane) {
    return lane % 8 / 2 * 4 + Component;
}
#endif

TESSERA_INLINE uint32_t sign_bits_of_four(Of<int32_t, 4> four) {
#if defined(__SSE2__)
    return static_cast<uint32_t>(_mm_movemask_ps(Four(four)));
#else
    return sign_bits(four);
#endif
}

/// Takes the same group of the four vectors as the rows of a 4x4 matrix, and transposes each such matrix.
TESSERA_INLINE std::array<Floats, 4> transpose(Floats a, Floats b, Floats c, Floats d) {
    const Floats ab_low = shuffle<0, 1, 4, 5>(a, b), ab_high = shuffle<2, 3, 6, 7>(a, b);
    const Floats cd_low = shuffle<0, 1, 4, 5>(c, d), cd_high = shuffle<2, 3, 6, 7>(c, d);
    return {shuffle<0, 2, 4, 6>(ab_low, cd_low), shuffle<1, 3, 5, 7>(ab_low, cd_low),
            shuffle<0, 2, 4, 6>(ab_high, cd_high), shuffle<1, 3, 5, 7>(ab_high, cd_high)};
}

/// Moves the chosen lanes to the front, in order. The other lanes get any value.
TESSERA_INLINE Of<uint32_t> compress(LaneBits bits, Of<uint32_t> value) {
    assert(bits < 1U << width);
#if defined(TESSERA_AVX512)
    return Of<uint32_t>(_mm512_maskz_compress_epi32(static_cast<__mmask16>(bits), __m512i(value)));
#else
    // For each mask, the numbers of its lanes, a byte each and the lowest first. An entry is the mask's lowest lane,
    // followed by the entry of the mask without that lane.
    static constexpr auto lanes_by_mask = [] {
        std::array<uint64_t, 1 << width> table{};
        for (uint32_t mask = 1; mask < table.size(); ++mask)
            table[mask] = table[mask & (mask - 1)] << 8 | std::countr_zero(mask);
        return table;
    }();
#if defined(__AVX2__)
    const __m256i order = _mm256_cvtepu8_epi32(_mm_loadu_si64(&lanes_by_mask[bits]));
    return Of<uint32_t>(_mm256_permutevar8x32_epi32(__m256i(value), order));
#else
    const auto pick = [&, order = lanes_by_mask[bits]](int lane) { return value[order >> 8 * lane & 3]; };
    return Of<uint32_t>{pick(0), pick(1), pick(2), pick(3)};
#endif
#endif
}

/// Calls `f(p, bits of that part, lanes chosen before it)` for each part, and returns how many lanes are chosen.
template <class F>
TESSERA_INLINE size_t for_chosen_of_parts(LaneBits bits, F f) {
    unroll<parts>(
        [&](int p) { f(p, bits >> p * width & ((1U << width) - 1), std::popcount(bits & ((1U << p * width) - 1))); });
    return std::popcount(bits);
}

/// A pattern: elements of `a` and `b` alternate, from element `First` of each.
template <int First>
constexpr int in_turns(int lane) {
    return First + lane / 2 + lane % 2 * width;
}

}  // namespace native

/// Stores the chosen lanes one after the other, and returns their number. It may write all 16 places.
TESSERA_INLINE size_t store_where(LaneBits bits, uint32_t* destination, const Uint& value) {
    return native::for_chosen_of_parts(bits, [&](int p, LaneBits chosen, ptrdiff_t before) {
        write(destination + before, native::compress(chosen, value.part[p]));
    });
}

/// The same, for two words from each lane, which are stored side by side.
template <class TwoWords>
TESSERA_INLINE size_t store_pairs_where(LaneBits bits, TwoWords* destination, const Uint& low, const Uint& high) {
    return native::for_chosen_of_parts(bits, [&](int p, LaneBits chosen, ptrdiff_t before) {
        static_assert(sizeof(TwoWords) == 2 * sizeof(uint32_t));
        constexpr int half = native::width / 2;
        const auto lows = native::compress(chosen, low.part[p]), highs = native::compress(chosen, high.part[p]);
        write(destination + before, native::permute<native::in_turns<0>>(lows, highs));
        write(destination + before + half, native::permute<native::in_turns<half>>(lows, highs));
    });
}

namespace native {

/// Each lane of a native vector reads two 32-bit words from `address_of(lane)`. The processor's gather instructions are
/// no quicker than these plain loads and shuffles.
template <class F>
TESSERA_INLINE std::array<Floats, 2> gather_two(F address_of) {
    // A group has room for two lanes' pairs. Load those of lanes 0 and 1, then of 2 and 3, and take them apart.
    const auto two_lanes_from = [&](int first) {
        return from_groups([&](int group) {
            const int lane = group * 4 + first;
            return Four(Of<double, 2>{read<double>(address_of(lane)), read<double>(address_of(lane + 1))});
        });
    };
    const Floats low = two_lanes_from(0), high = two_lanes_from(2);
    return {shuffle<0, 2, 4, 6>(low, high), shuffle<1, 3, 5, 7>(low, high)};
}

}  // namespace native

/// The same for the lanes of part `p`.
template <class F>
TESSERA_INLINE void gather_part_of_two(int p, std::array<Uint, 2>& words, F address_of) {
    const auto both = native::gather_two([&](int lane) { return address_of(p * native::width + lane); });
    words[0].part[p] = Uint::Part(both[0]);
    words[1].part[p] = Uint::Part(both[1]);
}

/// Each lane reads two 32-bit words from `address_of(lane)`.
template <class F>
TESSERA_INLINE std::array<Uint, 2> gather_two(F address_of) {
    std::array<Uint, 2> words;
    unroll<native::parts>([&](int p) { gather_part_of_two(p, words, address_of); });
    return words;
}

/// Each lane reads four floats from `address_of(lane)`.
template <class F>
TESSERA_INLINE Vec4 gather_four(F address_of) {
    Vec4 result;
    unroll<native::parts>([&](int p) {
        // Each lane's four floats fill a group. Transposing turns four such vectors into one for each component.
        const auto row = [&](int i) {
            return native::from_groups(
                [&](int group) { return read<native::Four>(address_of(p * native::width + group * 4 + i)); });
        };
        const auto columns = native::transpose(row(0), row(1), row(2), row(3));
        unroll<4>([&](int c) { result[c].part[p] = columns[c]; });
    });
    return result;
}

/// Each lane writes its four floats to `address_of(lane)`.
template <class F>
TESSERA_INLINE void scatter_four(const Vec4& value, F address_of) {
    unroll<native::parts>([&](int p) {
        // The reverse of `gather_four`: after transposing, each group holds the four floats of one lane.
        const auto rows = native::transpose(value.x.part[p], value.y.part[p], value.z.part[p], value.w.part[p]);
        unroll<native::width>(
            [&](int i) { write(address_of(p * native::width + i), native::group_of(rows[i % 4], i / 4)); });
    });
}

/// Every lane reads the same four floats, bit for bit.
TESSERA_INLINE Vec4 broadcast_four(const void* source) {
    const auto word = [&](int i) { return as_float(Uint(read<uint32_t>(static_cast<const uint32_t*>(source) + i))); };
    return {word(0), word(1), word(2), word(3)};
}

/// Four floats for each of the four quads, in the order from which they are quickest to spread.
using QuadFours = std::array<native::Floats, native::parts>;

/// Each quad reads from `address_of(quad)`.
template <class F>
TESSERA_INLINE QuadFours load_per_quad(F address_of) {
    QuadFours fours;
    unroll<native::parts>([&](int p) {
        fours[p] =
            native::from_groups([&](int group) { return read<native::Four>(address_of(p + group * native::parts)); });
    });
    return fours;
}

/// Gives all lanes of a quad its four floats.
TESSERA_INLINE Vec4 spread_per_quad(const QuadFours& fours) {
    Vec4 result;
#if defined(TESSERA_AVX512)
    const native::Floats quads = fours[0];
    result.x.part[0] = native::permute<native::of_own_quad<0>>(quads, quads);
    result.y.part[0] = native::permute<native::of_own_quad<1>>(quads, quads);
    result.z.part[0] = native::permute<native::of_own_quad<2>>(quads, quads);
    result.w.part[0] = native::permute<native::of_own_quad<3>>(quads, quads);
#else
    // A group of a row spans two quads, which `load_per_quad` has put into the same group of two neighbouring parts.
    // Both rows get the same values.
    constexpr int parts_per_row = native::parts / 2;
    unroll<parts_per_row>([&](int p) {
        const native::Floats even = fours[size_t{2} * p], odd = fours[size_t{2} * p + 1];
        result.x.part[p] = result.x.part[p + parts_per_row] = native::shuffle<0, 0, 4, 4>(even, odd);
        result.y.part[p] = result.y.part[p + parts_per_row] = native::shuffle<1, 1, 5, 5>(even, odd);
        result.z.part[p] = result.z.part[p + parts_per_row] = native::shuffle<2, 2, 6, 6>(even, odd);
        result.w.part[p] = result.w.part[p + parts_per_row] = native::shuffle<3, 3, 7, 7>(even, odd);
    });
#endif
    return result;
}

/// Gives all lanes of each quad its own of four numbers.
TESSERA_INLINE Int from_quads(const std::array<int, 4>& numbers) {
    return native::from_parts<Int>([&](int p) {
        const native::Floats all = native::from_groups([&](int) { return read<native::Four>(numbers.data()); });
        return native::Ints(p * native::width % 8 == 0 ? native::permute<native::quad_of<0>>(all, all)
                                                       : native::permute<native::quad_of<4>>(all, all));
    });
}

/// Builds a block's value from those of its two rows.
template <class T>
TESSERA_INLINE Wide<T> from_rows(T top, T bottom) {
    if constexpr (native::parts == 1) return select(lane_row() == 0, Wide<T>(top), Wide<T>(bottom));
    return native::from_parts<Wide<T>>([&](int p) { return native::broadcast(p < native::parts / 2 ? top : bottom); });
}

}  // namespace TESSERA_ISA
}  // namespace tessera
