// What the rest of the library needs of image files, beyond image_file.h.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <tessera/core/image.h>

#include "core/support/memory_budget.h"

namespace tessera {

/// As in image_file.h, but the image is first charged to a budget.
Image decode_image(std::string_view bytes, MemoryBudget& budget);
Image load_image(const std::filesystem::path& path, MemoryBudget& budget);

/// The bytes that `save_image` would write to a file of that name.
std::string encode_image(const Image& image, const std::filesystem::path& name);

inline constexpr std::string_view png_signature = "\x89PNG\r\n\x1a\n";
/// The number that ends a PNG's chunk.
uint32_t png_checksum(std::string_view type_and_data);

/// What a PNG holds of it. Linear colour from a file becomes sRGB with straight alpha.
Image to_rgba8(const Image& image);
/// The plane's pixels are four bytes each. Every row has the Sub filter.
std::string encode_png(const Plane& plane);
std::string encode_png(const Image& image);

}  // namespace tessera
