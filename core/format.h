#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include <tessera/core/export.h>

namespace tessera {

/// How a pixel is stored. Channels that a format lacks read as 0, and alpha as 1.
enum class Format : uint8_t {
    r8,
    rg8,
    rgba8,
    rgba8_srgb,
    rgba16,
    rgb10a2,
    r11g11b10f,
    r16f,
    rg16f,
    rgba16f,
    r32f,
    rg32f,
    rgba32f,
    r32ui,
    d32f,
    d32f_s8,
    d16,  ///< This and the next are kept as floats, each of which is a whole number of the format's steps.
    d24_s8,
    bgra8,
    bgra8_srgb,
    r16,
    rg16,
    r8_snorm,
    rg8_snorm,
    rgba8_snorm,
    r16_snorm,
    rg16_snorm,
    rgba16_snorm,
    r8ui,
    rg8ui,
    rgba8ui,
    r16ui,
    rg16ui,
    rgba16ui,
    rg32ui,
    rgba32ui,
    rgb10a2ui,
    r8i,
    rg8i,
    rgba8i,
    r16i,
    rg16i,
    rgba16i,
    r32i,
    rg32i,
    rgba32i,
};

enum class NumberKind : uint8_t {
    normalized,         ///< 0..1.
    signed_normalized,  ///< -1..1.
    floating,
    integer,
    depth,
};

struct FormatInfo {
    Format format;
    std::string_view name;
    NumberKind kind;
    int bytes;               ///< Of one pixel. Stencil is a plane of its own, and is not counted.
    int channel_bits[4];     ///< Packed from the lowest bit up.
    bool is_signed = false;  ///< Its channels are in two's complement.

    int channels() const {
        int count = 0;
        for (const int bits : channel_bits) count += bits > 0 ? 1 : 0;
        return count;
    }
};

/// In the order of `Format`.
TESSERA_API std::span<const FormatInfo> all_formats();

inline const FormatInfo& info(Format format) { return all_formats()[static_cast<size_t>(format)]; }

inline bool is_fixed_point_depth(Format format) { return format == Format::d16 || format == Format::d24_s8; }
inline bool is_depth(Format format) {
    return format == Format::d32f || format == Format::d32f_s8 || is_fixed_point_depth(format);
}
inline bool has_stencil(Format format) { return format == Format::d32f_s8 || format == Format::d24_s8; }
inline bool is_integer(Format format) { return info(format).kind == NumberKind::integer; }
inline bool is_srgb(Format format) { return format == Format::rgba8_srgb || format == Format::bgra8_srgb; }
/// Whether blue comes first in memory. Shaders and files see red first all the same.
inline bool is_bgra(Format format) { return format == Format::bgra8 || format == Format::bgra8_srgb; }

/// The format with the same bits whose colours are not decoded.
inline Format without_srgb(Format format) {
    return !is_srgb(format) ? format : is_bgra(format) ? Format::bgra8 : Format::rgba8;
}
/// The reverse. Most formats have no such twin, and stay as they are.
inline Format with_srgb(Format format) {
    return format == Format::rgba8 ? Format::rgba8_srgb : format == Format::bgra8 ? Format::bgra8_srgb : format;
}

}  // namespace tessera
