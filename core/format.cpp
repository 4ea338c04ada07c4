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
    };
    return formats;
}

}  // namespace tessera
