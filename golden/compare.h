#pragma once

#include <string>

#include <tessera/core/compare_options.h>
#include <tessera/core/image.h>

namespace tessera {

struct Comparison {
    bool matches = false;
    Vec2i expected_size{}, actual_size{};
    uint64_t differing_pixels = 0;
    /// In steps of 1/255, and infinite for NaN against a number.
    double largest_difference = 0;
    Vec2i largest_at{};

    /// One line for people.
    TESSERA_API std::string summary() const;
};

/// Compares stored values, in all four channels. Different sizes never match, nor does NaN match a number.
/// Against an 8-bit image, the other is first clamped and rounded to 8 bits, as writing it to a PNG would do.
TESSERA_API Comparison compare_images(const Image& expected, const Image& actual, const CompareOptions& options = {});

}  // namespace tessera
