// PNG through stb_image_write, with libdeflate as its compressor and CRC, which makes it about ten times quicker.
#include <cstdlib>
#include <memory>
#include <new>
#include <vector>

#include <libdeflate.h>

#include "core/image_codecs.h"

namespace {

/// stb frees the result.
unsigned char* compress(const unsigned char* data, int size, int* compressed_size, int /*quality*/) {
    constexpr int quickest_level = 1;
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
        libdeflate_alloc_compressor(quickest_level), libdeflate_free_compressor);
    if (!compressor) return nullptr;
    const size_t bound = libdeflate_zlib_compress_bound(compressor.get(), static_cast<size_t>(size));
    auto* compressed = static_cast<unsigned char*>(std::malloc(bound));
    if (compressed == nullptr) return nullptr;
    *compressed_size = static_cast<int>(
        libdeflate_zlib_compress(compressor.get(), data, static_cast<size_t>(size), compressed, bound));
    return compressed;
}

}  // namespace

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#define STBIW_ZLIB_COMPRESS compress
#define STBIW_CRC32(bytes, size) libdeflate_crc32(0, bytes, static_cast<size_t>(size))
#include <stb_image_write.h>

namespace tessera {

Image to_rgba8(const Image& image) {
    Image converted({.format = Format::rgba8, .width = image.width(), .height = image.height()});
    std::vector<Vec4f> row(static_cast<size_t>(image.width()));
    for (int y = 0; y < image.height(); ++y) {
        image.read_stored_row(y, row);
        converted.write_row(y, row);
    }
    return converted;
}

std::string encode_png(const Image& image) {
    const bool has_bytes = image.format() == Format::rgba8 || image.format() == Format::rgba8_srgb;
    return has_bytes ? encode_png(image.plane()) : encode_png(to_rgba8(image).plane());
}

std::string encode_png(const Plane& plane) {
    // Always the Sub filter: trying all five on each row costs more than it saves.
    [[maybe_unused]] static const int filter = stbi_write_force_png_filter = 1;
    int size = 0;
    const std::unique_ptr<unsigned char, decltype(&std::free)> file(
        stbi_write_png_to_mem(reinterpret_cast<const unsigned char*>(plane.pixels), static_cast<int>(plane.pitch),
                              plane.width, plane.height, 4, &size),
        std::free);
    if (!file) throw std::bad_alloc();
    return {reinterpret_cast<const char*>(file.get()), static_cast<size_t>(size)};
}

}  // namespace tessera
