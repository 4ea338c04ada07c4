// OpenEXR, through tinyexr. Files are written with four float channels, which hold every float format exactly.
#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <span>
#include <vector>

#include <tinyexr.h>

#include <tessera/core/error.h>

#include "core/codecs/image_codecs.h"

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
    bool is_top_down;
};

/// tinyexr would take such a channel's bits for floats.
bool has_integer_colors(const EXRHeader& header) {
    return std::ranges::any_of(std::span(header.channels, header.num_channels), [&](const EXRChannelInfo& channel) {
        const std::string_view name = channel.name;
        const bool is_read = header.num_channels == 1 || name == "R" || name == "G" || name == "B" || name == "A";
        return is_read && channel.pixel_type == TINYEXR_PIXELTYPE_UINT;
    });
}

ExrLayout read_header(const unsigned char* data, size_t size) {
    EXRVersion version{};
    if (ParseEXRVersionFromMemory(&version, data, size) != TINYEXR_SUCCESS)
        throw Error("the EXR header is damaged or cut off");
    if (version.multipart != 0 || version.non_image != 0) throw Error("a multi-part or deep EXR file cannot be read");

    EXRHeader header;
    InitEXRHeader(&header);
    const std::unique_ptr<EXRHeader, decltype(&FreeEXRHeader)> owned(&header, FreeEXRHeader);
    const char* reason = nullptr;
    const int result = ParseEXRHeaderFromMemory(&header, &version, data, size, &reason);
    if (result != TINYEXR_SUCCESS) {
        fail(result == TINYEXR_ERROR_UNSUPPORTED_FORMAT ? "an EXR file's compression must be none, RLE, ZIP or PIZ"
                                                        : "the EXR header is damaged or cut off",
             reason);
    }
    if (has_integer_colors(header)) throw Error("an EXR file's colours must be halves or floats, not integers");
    const EXRBox2i window = header.data_window;
    const auto extent = [](int64_t first, int64_t last) {
        return static_cast<int>(std::min<int64_t>(last - first + 1, INT32_MAX));
    };
    return {{Format::rgba32f, extent(window.min_x, window.max_x), extent(window.min_y, window.max_y)},
            header.num_channels,
            header.line_order == 0};
}

/// The line order only says how the rows lie in the file, but tinyexr turns the image over unless it is 0.
std::string without_line_order(std::string_view bytes) {
    using namespace std::string_view_literals;
    constexpr std::string_view attribute = "lineOrder\0lineOrder\0\1\0\0\0"sv;
    std::string file(bytes);
    if (const size_t at = file.find(attribute); at != std::string::npos) file[at + attribute.size()] = 0;
    return file;
}

}  // namespace

Image decode_exr(std::string_view bytes, MemoryBudget& budget) {
    auto [desc, channels, is_top_down] =
        read_header(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    budget.charge(desc.bytes());  // Before the decoder allocates.

    const std::string changed = is_top_down ? std::string() : without_line_order(bytes);
    const auto* data = reinterpret_cast<const unsigned char*>(is_top_down ? bytes.data() : changed.data());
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
