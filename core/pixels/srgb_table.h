// From 8-bit sRGB codes to linear values, by table.
#pragma once

#include "core/simd/lanes.h"

namespace tessera {

/// The linear value of each 8-bit sRGB code, computed by the compiler.
inline constexpr std::array<float, 256> srgb_table = [] {
    std::array<float, 256> table{};
    for (size_t code = 0; code < table.size(); ++code) {
        const double encoded = static_cast<double>(code) / 255;
        // t^2.4 is t^2 times the fifth root of t^2, which Newton's method finds.
        const double t = (encoded + 0.055) / 1.055;
        double root = 1;
        for (int step = 0; step < 16; ++step) root = (4 * root + t * t / (root * root * root * root)) / 5;
        table[code] = static_cast<float>(encoded <= 0.04045 ? encoded / 12.92 : t * t * root);
    }
    return table;
}();

inline namespace TESSERA_ISA {

#if defined(TESSERA_AVX512)
/// The linear values of the codes in bytes 0 and 2 of each lane.
TESSERA_INLINE Vec2 linear_of_even_bytes(const Uint& codes) {
    // Permuting is quicker than gathering, on AMD's processors several times. One step picks among 64 half words.
    alignas(64) static constexpr auto halves = [] {
        std::array<std::array<uint16_t, 256>, 2> split{};
        for (size_t i = 0; i < 512; ++i)
            split[i % 2][i / 2] = static_cast<uint16_t>(std::bit_cast<uint32_t>(srgb_table[i / 2]) >> i % 2 * 16);
        return split;
    }();
    const auto index = __m512i(codes.part[0]);
    const __mmask32 has_64 = _mm512_movepi16_mask(_mm512_slli_epi16(index, 9)),
                    has_128 = _mm512_movepi16_mask(_mm512_slli_epi16(index, 8));
    const auto look_up = [&](const std::array<uint16_t, 256>& table) {
        const auto among_64 = [&](size_t first) {
            return _mm512_permutex2var_epi16(read<__m512i>(&table[first]), index, read<__m512i>(&table[first + 32]));
        };
        const auto among_128 = [&](size_t first) {
            return _mm512_mask_blend_epi16(has_64, among_64(first), among_64(first + 64));
        };
        return native::from_parts<Uint>(
            [&](int) { return Uint::Part(_mm512_mask_blend_epi16(has_128, among_128(0), among_128(128))); });
    };
    const Uint low = look_up(halves[0]), high = look_up(halves[1]);
    return {as_float(high << 16 | (low & 0xffff)), as_float((high & 0xffff'0000) | low >> 16)};
}

TESSERA_INLINE Vec3 linear_rgb(const Uint& texels) {
    const Vec2 red_blue = linear_of_even_bytes(texels);
    return {red_blue.x, linear_of_even_bytes(texels >> 8).x, red_blue.y};
}

TESSERA_INLINE std::array<Vec3, 2> linear_rgb(const Uint& left, const Uint& right) {
    const Vec2 left_rb = linear_of_even_bytes(left), right_rb = linear_of_even_bytes(right);
    const Vec2 greens = linear_of_even_bytes((left >> 8 & 0xffff) | (right << 8 & 0xffff'0000));
    return {Vec3{left_rb.x, greens.x, left_rb.y}, Vec3{right_rb.x, greens.y, right_rb.y}};
}
#else
/// Lanes read a table one at a time, so each read of this one decodes two codes. Neighbouring texels differ little, so
/// it has a row for each difference, and only a few rows need to stay in the cache.
class SrgbPairs {
public:
    SrgbPairs() noexcept {
        for (size_t index = 0; index < pairs_.size(); ++index)
            pairs_[index] = {srgb_table[index % 256], srgb_table[(index + index / 256) % 256]};
    }

    /// Calls `take(channel, of_first, of_second)` for red, green and blue.
    template <class Take>
    TESSERA_INLINE void decode(Uint::Part first, Uint::Part second, Take take) const {
        using Bytes = native::Of<uint8_t, 4 * native::width>;
        using Halves = native::Of<uint16_t, 2 * native::width>;
        const auto columns = Halves(first), rows = Halves(Bytes(second) - Bytes(first));
        const Halves of_even_bytes = rows << 8 | (columns & 0xff), of_odd_bytes = (rows & 0xff00) | columns >> 8;
        unroll<3>([&](int channel) {
            // The loads are the limit here, so the indices leave their vector four at a time and not through memory.
            const auto fours = native::Of<uint64_t, native::width / 2>(channel == 1 ? of_odd_bytes : of_even_bytes);
            const auto values = native::gather_two([&](int lane) {
                return &pairs_[static_cast<uint16_t>(fours[lane / 2] >> (lane % 2 * 32 + channel / 2 * 16))];
            });
            take(channel, values[0], values[1]);
        });
    }

private:
    alignas(64) std::array<std::array<float, 2>, size_t{256} * 256> pairs_;
};

inline const SrgbPairs srgb_pairs;

/// Each lane of the top row is paired with the one below it.
TESSERA_INLINE Vec3 linear_rgb(const Uint& texels) {
    constexpr int per_row = native::parts / 2;
    Vec3 rgb;
    unroll<per_row>([&](int p) {
        srgb_pairs.decode(texels.part[p], texels.part[p + per_row], [&](int c, auto top, auto bottom) {
            rgb[c].part[p] = top;
            rgb[c].part[p + per_row] = bottom;
        });
    });
    return rgb;
}

TESSERA_INLINE std::array<Vec3, 2> linear_rgb(const Uint& left, const Uint& right) {
    std::array<Vec3, 2> rgb;
    unroll<native::parts>([&](int p) {
        srgb_pairs.decode(left.part[p], right.part[p], [&](int c, auto of_left, auto of_right) {
            rgb[0][c].part[p] = of_left;
            rgb[1][c].part[p] = of_right;
        });
    });
    return rgb;
}
#endif

}  // namespace TESSERA_ISA
}  // namespace tessera
