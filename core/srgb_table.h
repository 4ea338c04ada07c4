#pragma once

#include "core/lanes.h"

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

/// The linear values of the codes in bytes 0 and 2 of each lane.
TESSERA_INLINE Vec2 linear_of_even_bytes(const Uint& codes) {
#if defined(TESSERA_AVX512)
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
#elif defined(__AVX2__)
    // Each entry fills a vector, so that one blend both loads it and puts it in its lane.
    alignas(64) static constexpr auto repeated = [] {
        std::array<std::array<float, native::width>, 256> table{};
        for (size_t code = 0; code < table.size(); ++code) table[code].fill(srgb_table[code]);
        return table;
    }();
    const Uint offsets = (codes & 0x00ff'00ff) * sizeof(repeated[0]);
    const auto of_half = [&](int half) {
        return native::from_parts<Float>([&](int p) {
            // The loads are the limit here, so the offsets leave their vector four at a time and not through memory.
            const auto fours = native::Of<uint64_t, 4>(offsets.part[p]);
            return native::blend_lanes([&](int lane) {
                const auto offset = static_cast<uint16_t>(fours[lane / 2] >> (lane % 2 * 32 + half * 16));
                return read<native::Floats>(reinterpret_cast<const std::byte*>(&repeated) + offset);
            });
        });
    };
    return {of_half(0), of_half(1)};
#else
    const auto lanes = lanes_of(codes);
    const auto* bytes = reinterpret_cast<const uint8_t*>(lanes.data());  // g++ would copy them for a bit_cast.
    const auto of_byte = [&](int byte) {
        return from_lanes<float>([&](int lane) { return srgb_table[bytes[4 * lane + byte]]; });
    };
    return {of_byte(0), of_byte(2)};
#endif
}

}  // namespace TESSERA_ISA
}  // namespace tessera
