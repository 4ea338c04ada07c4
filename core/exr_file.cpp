// OpenEXR, through tinyexr. Files are written with four float channels, which hold every float format exactly.
#include <array>
#include <cstdlib>
#include <memory>
#include <vector>

#include <tinyexr.h>

#include <tessera/core/error.h>

#include "core/image_codecs.h"

namespace tessera {
namespace {

[[noreturn]] void fail(const std::string& what, const char* reason) {
    const std::unique_ptr<const char, decltype(&FreeEXRErrorMessage)> owned(reason, FreeEXRErrorMessage);
    std::string message = reason != nullptr ? what + ": " + reason : what;
    message.erase(message.find_last_not_of('\n') + 1);
    throw Error(message);
}

struct ExrLayout {
    ImageDesc desc;
    int channels;
};

ExrLayout read_header(const unsigned char* data, size_t size) {
    EXRVersion version{};
    EXRHeader header;
    InitEXRHeader(&header);
    const char* reason = nullptr;
    if (ParseEXRVersionFromMemory(&version, data, size) != TINYEXR_SUCCESS ||
        ParseEXRHeaderFromMemory(&header, &version, data, size, &reason) != TINYEXR_SUCCESS) {
        fail("the EXR header is damaged or cut off", reason);
    }
    const EXRBox2i window = header.data_window;
    const int channels = header.num_channels;
    FreeEXRHeader(&header);
    const auto extent = [](int64_t first, int64_t last) {
        return static_cast<int>(std::min<int64_t>(last - first + 1, INT32_MAX));
    };
    return {{Format::rgba32f, extent(window.min_x, window.max_x), extent(window.min_y, window.max_y)}, channels};
}

}  // namespace

Image decode_exr(std::string_view bytes, MemoryBudget& budget) {
    const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
    auto [desc, channels] = read_header(data, bytes.size());
    budget.charge(desc.bytes());  // Before the decoder allocates.

    float* pixels = nullptr;
    const char* reason = nullptr;
    if (LoadEXRFromMemory(&pixels, &desc.width, &desc.height, data, bytes.size(), &reason) != TINYEXR_SUCCESS) {
        fail("the EXR image cannot be decoded", reason);
    }
    const std::unique_ptr<float, decltype(&std::free)> owned(pixels, std::free);
    // tinyexr spreads a lone channel over alpha too.
    for (ptrdiff_t i = 0; channels == 1 && i < ptrdiff_t{desc.width} * desc.height; ++i) pixels[4 * i + 3] = 1;
    return image_from_rows(desc, pixels);
}

std::string encode_exr(const Image& image) {
    // The format wants its channels in alphabetical order.
    constexpr std::string_view names = "ABGR";
    std::array<std::vector<float>, 4> planes;
    std::vector<Vec4f> row(static_cast<size_t>(image.width()));
    for (auto& plane : planes) plane.reserve(row.size() * static_cast<size_t>(image.height()));
    for (int y = 0; y < image.height(); ++y) {
        image.read_stored_row(y, row);
        for (int c = 0; c < 4; ++c) {
            for (const Vec4f& pixel : row) planes[c].push_back(pixel[3 - c]);
        }
    }

    std::array<EXRChannelInfo, 4> channels{};
    std::array<int, 4> types{};
    std::array<unsigned char*, 4> pointers{};
    for (size_t c = 0; c < 4; ++c) {
        channels[c].name[0] = names[c];
        types[c] = TINYEXR_PIXELTYPE_FLOAT;
        pointers[c] = reinterpret_cast<unsigned char*>(planes[c].data());
    }

    EXRHeader header;
    InitEXRHeader(&header);
    header.num_channels = 4;
    header.channels = channels.data();
    header.pixel_types = header.requested_pixel_types = types.data();
    header.compression_type = TINYEXR_COMPRESSIONTYPE_ZIP;

    EXRImage contents;
    InitEXRImage(&contents);
    contents.num_channels = 4;
    contents.images = pointers.data();
    contents.width = image.width();
    contents.height = image.height();

    unsigned char* file = nullptr;
    const char* reason = nullptr;
    const size_t size = SaveEXRImageToMemory(&contents, &header, &file, &reason);
    if (size == 0) fail("the EXR image cannot be encoded", reason);
    const std::unique_ptr<unsigned char, decltype(&std::free)> owned(file, std::free);
    return {reinterpret_cast<const char*>(file), size};
}

}  // namespace tessera
