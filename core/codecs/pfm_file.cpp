// Portable float maps: "PF" (colour) or "Pf" (grey), width, height, a scale whose sign gives the byte order, one
// white-space character, then rows of floats from the bottom up.
#include <bit>
#include <cstring>
#include <sstream>
#include <vector>

#include <fmt/core.h>

#include <tessera/core/error.h>

#include "core/codecs/file_formats.h"

namespace tessera {

static_assert(std::endian::native == std::endian::little);

Image decode_pfm(std::string_view bytes, MemoryBudget& budget) {
    std::istringstream header{std::string(bytes.substr(0, 256))};
    header.imbue(std::locale::classic());
    std::string magic;
    ImageDesc desc{.format = Format::rgba32f};
    double scale = 0;
    if (!(header >> magic >> desc.width >> desc.height >> scale) || scale == 0 || header.get() == EOF) {
        throw Error("the PFM header is damaged or cut off");
    }
    budget.charge(desc.bytes());
    const int channels = magic == "PF" ? 3 : 1;
    const std::string_view data = bytes.substr(static_cast<size_t>(header.tellg()));
    const size_t expected = sizeof(float) * channels * desc.width * desc.height;
    if (data.size() != expected) {
        throw Error(fmt::format("the PFM header promises {} bytes of pixels, but {} follow", expected, data.size()));
    }

    Image image(desc);
    std::vector<Vec4f> row(static_cast<size_t>(desc.width));
    const char* next = data.data();
    for (int y = desc.height - 1; y >= 0; --y) {
        for (Vec4f& pixel : row) {
            for (int c = 0; c < channels; ++c, next += sizeof(float)) {
                uint32_t bits = 0;
                std::memcpy(&bits, next, sizeof bits);
                pixel[c] = std::bit_cast<float>(scale < 0 ? bits : __builtin_bswap32(bits));
            }
            pixel = {channels == 3 ? pixel.xyz() : Vec3f(pixel.x), 1};
        }
        image.write_row(y, row);
    }
    // PFM cannot say what it holds. A picture is written unconverted, and this lets it match its EXR file.
    if (holds_only_bytes(image)) image.set_meaning({Content::picture});
    return image;
}

std::string encode_pfm(const Image& image) {
    std::string file = fmt::format("PF\n{} {}\n-1.0\n", image.width(), image.height());
    std::vector<Vec4f> row(static_cast<size_t>(image.width()));
    file.reserve(file.size() + sizeof(Vec3f) * row.size() * static_cast<size_t>(image.height()));
    for (int y = image.height() - 1; y >= 0; --y) {
        image.read_stored_row(y, row);
        for (const Vec4f& pixel : row) file.append(reinterpret_cast<const char*>(&pixel), sizeof(Vec3f));
    }
    return file;
}

}  // namespace tessera
