#pragma once

#include <array>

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

}  // namespace tessera
