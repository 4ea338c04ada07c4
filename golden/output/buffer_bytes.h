#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>
#include <string_view>

#include <tessera/raster/resources.h>

namespace tessera {

inline std::string_view bytes_in(const Buffer& buffer) {
    return {reinterpret_cast<const char*>(buffer.bytes().data()), buffer.bytes().size()};
}

inline Buffer buffer_from(std::string_view bytes) {
    Buffer buffer(bytes.size());
    std::ranges::copy(std::as_bytes(std::span(bytes)), buffer.bytes().begin());
    return buffer;
}

/// The 32 bits that start at this byte. Zeros fill a word that the buffer's end cuts short.
inline uint32_t word_at(const Buffer& buffer, size_t offset) {
    uint32_t word = 0;
    std::memcpy(&word, &buffer.bytes()[offset], std::min(sizeof word, buffer.bytes().size() - offset));
    return word;
}

/// Beyond 1, the tolerance is a share of the expected value.
inline bool floats_agree(double expected, double actual, double tolerance) {
    return std::abs(actual - expected) <= tolerance * std::max(1.0, std::abs(expected));
}

}  // namespace tessera
