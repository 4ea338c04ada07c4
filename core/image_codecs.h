// The file formats behind image_file.h, each in a file of its own.
#pragma once

#include <string>
#include <string_view>

#include <tessera/core/image.h>

namespace tessera {

Image decode_with_stb(std::string_view bytes);
Image decode_exr(std::string_view bytes);
Image decode_pfm(std::string_view bytes);

std::string encode_png(const Image& image);
std::string encode_exr(const Image& image);
std::string encode_pfm(const Image& image);

/// An image from rows that follow each other without padding.
Image image_from_rows(const ImageDesc& desc, const void* rows);

}  // namespace tessera
