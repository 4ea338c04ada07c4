// What a DDS or KTX2 file holds besides its texels.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <tessera/core/image.h>

namespace tessera {

/// The ways in which GPUs keep 4x4 texels in a block of 8 or 16 bytes.
enum class BlockFormat : uint8_t {
    bc1,
    bc1_opaque,  ///< Black where `bc1` is transparent.
    bc2,
    bc3,
    bc4,
    bc4_snorm,
    bc5,
    bc5_snorm,
    bc6h,
    bc6h_signed,
    bc7,
};

struct BlockFormatInfo {
    std::string_view name;
    int bytes;
    /// What the texels are decoded to. GPUs keep more than 8 bits of BC4 and BC5.
    Format format;
};

inline const BlockFormatInfo& info(BlockFormat format) {
    static constexpr BlockFormatInfo formats[] = {{"bc1", 8, Format::rgba8},     {"bc1_opaque", 8, Format::rgba8},
                                                  {"bc2", 16, Format::rgba8},    {"bc3", 16, Format::rgba8},
                                                  {"bc4", 8, Format::r16},       {"bc4_snorm", 8, Format::r16_snorm},
                                                  {"bc5", 16, Format::rg16},     {"bc5_snorm", 16, Format::rg16_snorm},
                                                  {"bc6h", 16, Format::rgba16f}, {"bc6h_signed", 16, Format::rgba16f},
                                                  {"bc7", 16, Format::rgba8}};
    return formats[static_cast<size_t>(format)];
}

struct ShippedTexture {
    /// Whether the file says if its colours are sRGB, as all do but DDS with the legacy header.
    bool states_encoding = true;
    /// A KTX2 file can leave its mip levels to the loader.
    bool asks_for_mips = false;

    /// Only while the image's texels are just what `blocks` decode to, so that a GPU can be given those in their place.
    std::optional<BlockFormat> block_format{};
    /// For each mip level, one layer after another.
    std::vector<std::string> blocks{};
};

inline std::optional<BlockFormat> block_format_of(const Image& image) {
    return image.shipped() ? image.shipped()->block_format : std::nullopt;
}

}  // namespace tessera
