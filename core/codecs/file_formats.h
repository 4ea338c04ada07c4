// The file formats behind image_file.h, each in a file of its own.
#pragma once

#include <optional>

#include "core/codecs/image_codecs.h"

namespace tessera {

Image decode_with_stb(std::string_view bytes, MemoryBudget& budget);
Image decode_dds(std::string_view bytes, MemoryBudget& budget);
Image decode_ktx2(std::string_view bytes, MemoryBudget& budget);
Image decode_exr(std::string_view bytes, MemoryBudget& budget);
Image decode_hdr(std::string_view bytes, MemoryBudget& budget);
Image decode_pfm(std::string_view bytes, MemoryBudget& budget);
Image decode_webp(std::string_view bytes, MemoryBudget& budget);

std::string encode_bmp(const Image& image);
std::string encode_exr(const Image& image);
std::string encode_hdr(const Image& image);
std::string encode_jpeg(const Image& image);
std::string encode_pfm(const Image& image);
std::string encode_tga(const Image& image);

/// Names the EXR attribute, and the PNG text, in which a file says what it holds.
inline constexpr const char* content_key = "tesseraContent";
/// EXR has no signed integers. A file with this attribute holds their bits as unsigned ones.
inline constexpr const char* signed_key = "tesseraSigned";
std::string_view name_of(Content content);
std::optional<Content> content_named(std::string_view name);

/// Whether every float is one of the 256 values that 8 bits stand for.
bool holds_only_bytes(const Image& floats);

}  // namespace tessera
