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
};

enum class NumberKind : uint8_t { normalized, floating, integer, depth };

struct FormatInfo {
    Format format;
    std::string_view name;
    NumberKind kind;
    int bytes;            ///< Of one pixel. Stencil is a plane of its own, and is not counted.
    int channel_bits[4];  ///< Packed from the lowest bit up.
};

/// In the order of `Format`.
TESSERA_API std::span<const FormatInfo> all_formats();

inline const FormatInfo& info(Format format) { return all_formats()[static_cast<size_t>(format)]; }
inline bool is_depth(Format format) { return format == Format::d32f || format == Format::d32f_s8; }
inline bool has_stencil(Format format) { return format == Format::d32f_s8; }

}  // namespace tessera
