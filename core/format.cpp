#include <tessera/core/format.h>

namespace tessera {

std::span<const FormatInfo> all_formats() {
    static constexpr FormatInfo formats[] = {
        {Format::r8, "r8", NumberKind::normalized, 1, {8}},
        {Format::rg8, "rg8", NumberKind::normalized, 2, {8, 8}},
        {Format::rgba8, "rgba8", NumberKind::normalized, 4, {8, 8, 8, 8}},
        {Format::rgba8_srgb, "rgba8_srgb", NumberKind::normalized, 4, {8, 8, 8, 8}},
        {Format::rgba16, "rgba16", NumberKind::normalized, 8, {16, 16, 16, 16}},
        {Format::rgb10a2, "rgb10a2", NumberKind::normalized, 4, {10, 10, 10, 2}},
        {Format::r11g11b10f, "r11g11b10f", NumberKind::floating, 4, {11, 11, 10}},
        {Format::r16f, "r16f", NumberKind::floating, 2, {16}},
        {Format::rg16f, "rg16f", NumberKind::floating, 4, {16, 16}},
        {Format::rgba16f, "rgba16f", NumberKind::floating, 8, {16, 16, 16, 16}},
        {Format::r32f, "r32f", NumberKind::floating, 4, {32}},
        {Format::rg32f, "rg32f", NumberKind::floating, 8, {32, 32}},
        {Format::rgba32f, "rgba32f", NumberKind::floating, 16, {32, 32, 32, 32}},
        {Format::r32ui, "r32ui", NumberKind::integer, 4, {32}},
        {Format::d32f, "d32f", NumberKind::depth, 4, {32}},
        {Format::d32f_s8, "d32f_s8", NumberKind::depth, 4, {32}},
        {Format::d16, "d16", NumberKind::depth, 4, {16}},
        {Format::d24_s8, "d24_s8", NumberKind::depth, 4, {24}},
        {Format::bgra8, "bgra8", NumberKind::normalized, 4, {8, 8, 8, 8}},
        {Format::bgra8_srgb, "bgra8_srgb", NumberKind::normalized, 4, {8, 8, 8, 8}},
        {Format::r16, "r16", NumberKind::normalized, 2, {16}},
        {Format::rg16, "rg16", NumberKind::normalized, 4, {16, 16}},
        {Format::r8_snorm, "r8_snorm", NumberKind::signed_normalized, 1, {8}, true},
        {Format::rg8_snorm, "rg8_snorm", NumberKind::signed_normalized, 2, {8, 8}, true},
        {Format::rgba8_snorm, "rgba8_snorm", NumberKind::signed_normalized, 4, {8, 8, 8, 8}, true},
        {Format::r16_snorm, "r16_snorm", NumberKind::signed_normalized, 2, {16}, true},
        {Format::rg16_snorm, "rg16_snorm", NumberKind::signed_normalized, 4, {16, 16}, true},
        {Format::rgba16_snorm, "rgba16_snorm", NumberKind::signed_normalized, 8, {16, 16, 16, 16}, true},
        {Format::r8ui, "r8ui", NumberKind::integer, 1, {8}},
        {Format::rg8ui, "rg8ui", NumberKind::integer, 2, {8, 8}},
        {Format::rgba8ui, "rgba8ui", NumberKind::integer, 4, {8, 8, 8, 8}},
        {Format::r16ui, "r16ui", NumberKind::integer, 2, {16}},
        {Format::rg16ui, "rg16ui", NumberKind::integer, 4, {16, 16}},
        {Format::rgba16ui, "rgba16ui", NumberKind::integer, 8, {16, 16, 16, 16}},
        {Format::rg32ui, "rg32ui", NumberKind::integer, 8, {32, 32}},
        {Format::rgba32ui, "rgba32ui", NumberKind::integer, 16, {32, 32, 32, 32}},
        {Format::rgb10a2ui, "rgb10a2ui", NumberKind::integer, 4, {10, 10, 10, 2}},
        {Format::r8i, "r8i", NumberKind::integer, 1, {8}, true},
        {Format::rg8i, "rg8i", NumberKind::integer, 2, {8, 8}, true},
        {Format::rgba8i, "rgba8i", NumberKind::integer, 4, {8, 8, 8, 8}, true},
        {Format::r16i, "r16i", NumberKind::integer, 2, {16}, true},
        {Format::rg16i, "rg16i", NumberKind::integer, 4, {16, 16}, true},
        {Format::rgba16i, "rgba16i", NumberKind::integer, 8, {16, 16, 16, 16}, true},
        {Format::r32i, "r32i", NumberKind::integer, 4, {32}, true},
        {Format::rg32i, "rg32i", NumberKind::integer, 8, {32, 32}, true},
        {Format::rgba32i, "rgba32i", NumberKind::integer, 16, {32, 32, 32, 32}, true},
    };
    return formats;
}

}  // namespace tessera
