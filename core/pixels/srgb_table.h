// From 8-bit sRGB codes to linear values, by table. A polynomial is no quicker, and not exact.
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
inline constexpr uint32_t low_half = 0x0000'ffff, high_half = 0xffff'0000;

/// The linear values of the codes in bytes 0 and 2 of each lane.
TESSERA_INLINE Vec2 linear_of_even_bytes(const Uint& codes) {
    // Permuting is quicker than gathering, on AMD's processors several times. It reaches furthest with 16-bit elements,
    // so the table is split into the floats' low halves and their high halves.
    alignas(64) static constexpr auto halves = [] {
        std::array<std::array<uint16_t, 256>, 2> split{};
        for (size_t i = 0; i < 512; ++i)
            split[i % 2][i / 2] = static_cast<uint16_t>(std::bit_cast<uint32_t>(srgb_table[i / 2]) >> i % 2 * 16);
        return split;
    }();
    // Each 16-bit element has a code in its low byte. One permute picks among 64 entries by the code's low six bits.
    // Bits 6 and 7, shifted into the sign, then choose among the results of four permutes.
    constexpr int sign_bit = 15;
    const auto index = __m512i(codes.part[0]);
    const __mmask32 has_64 = _mm512_movepi16_mask(_mm512_slli_epi16(index, sign_bit - 6)),
                    has_128 = _mm512_movepi16_mask(_mm512_slli_epi16(index, sign_bit - 7));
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
    // Put each float together again from its two halves.
    return {as_float(high << 16 | (low & low_half)), as_float((high & high_half) | low >> 16)};
}

TESSERA_INLINE Vec3 linear_rgb(const Uint& texels) {
    const Vec2 red_blue = linear_of_even_bytes(texels);
    return {red_blue.x, linear_of_even_bytes(texels >> 8).x, red_blue.y};
}

TESSERA_INLINE std::array<Vec3, 2> linear_rgb(const Uint& left, const Uint& right) {
    const Vec2 left_rb = linear_of_even_bytes(left), right_rb = linear_of_even_bytes(right);
    // The two greens share one look-up: the left one moves to byte 0, and the right one to byte 2.
    const Vec2 greens = linear_of_even_bytes((left >> 8 & low_half) | (right << 8 & high_half));
    return {Vec3{left_rb.x, greens.x, left_rb.y}, Vec3{right_rb.x, greens.y, right_rb.y}};
}
#else
/// Without AVX-512, lanes read a table one at a time, so each read of this one decodes two codes. The first code is its
/// column, and their difference, modulo 256, its row. Neighbouring texels differ little, so only a few rows need to
/// stay in the cache. It is a fifth quicker on pictures than a table of single codes, and a tenth slower on noise.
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
        // Subtract byte by byte, which gives the rows for all channels at once.
        const auto columns = Halves(first), rows = Halves(Bytes(second) - Bytes(first));
        // Pair each row with its column as a 16-bit index. Red and blue are a texel's even bytes, and green an odd one.
        constexpr uint16_t low_byte = 0x00ff, high_byte = 0xff00;
        const Halves of_even_bytes = rows << 8 | (columns & low_byte), of_odd_bytes = (rows & high_byte) | columns >> 8;
        unroll<3>([&](int channel) {
            // Loads are the bottleneck here, so the indices go to 64-bit registers, not through memory. Each register
            // holds two lanes, and each lane two indices, of which blue's is the second.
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
