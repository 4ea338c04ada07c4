// The bytes of an image's samples, whether its blocks are joined or split.
#pragma once

#include <vector>

#include <tessera/core/image.h>

namespace tessera::test {

inline void append_row(const Plane& plane, int y, int sample, std::vector<std::byte>& bytes) {
    for (int x = 0; x < plane.width; ++x) {
        const std::byte* value = plane.at(x, y, sample);
        bytes.insert(bytes.end(), value, value + plane.pixel_bytes);
    }
}

/// Level 0, one sample after another.
inline std::vector<std::byte> bytes_of(const Image& image) {
    std::vector<std::byte> bytes;
    for (int row = 0; row < image.height() * image.desc().samples; ++row)
        append_row(image.plane(), row % image.height(), row / image.height(), bytes);
    return bytes;
}

}  // namespace tessera::test
