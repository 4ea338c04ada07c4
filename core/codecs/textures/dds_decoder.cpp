// Reads DDS. The legacy header names a format by four letters or by bit masks. The letters "DX10" mean that a second
// header follows, which names it by its number in DXGI.
#include <algorithm>
#include <bit>

#include <fmt/core.h>

#include "core/codecs/file_formats.h"
#include "core/codecs/textures/texel_coding.h"

namespace tessera {
namespace {

struct DdsPixelFormat {
    enum Flag : uint32_t {
        has_alpha = 0x1,
        is_alpha_only = 0x2,
        has_four_letters = 0x4,
        is_paletted = 0x20,
        is_yuv = 0x200,
        is_luminance = 0x2'0000,
        is_signed_with_luminance = 0x4'0000,
        is_signed = 0x8'0000,
    };
    uint32_t size, flags, four_letters, bits;
    std::array<uint32_t, 4> masks;
};

struct DdsHeader {
    enum Shape : uint32_t { is_cube = 0x200, all_faces = 0xfc00, is_volume = 0x20'0000 };
    uint32_t signature, size, flags, height, width, pitch, depth, levels, reserved[11];
    DdsPixelFormat pixel_format;
    uint32_t usage, shape, unused[3];
};

struct Dx10Header {
    enum Dimension : uint32_t { unstated, row = 2, flat, volume };
    static constexpr uint32_t is_cube = 0x4;
    uint32_t format, dimension, flags, array_size, alpha_mode;
};

static_assert(sizeof(DdsHeader) == 128 && sizeof(Dx10Header) == 20);

template <class Header>
Header take_dds_header(std::string_view& bytes) {
    if (bytes.size() < sizeof(Header)) throw Error("the DDS header is cut off");
    Header header;
    bytes.copy(reinterpret_cast<char*>(&header), sizeof header);
    bytes.remove_prefix(sizeof header);
    return header;
}

constexpr uint32_t four_letters(std::string_view name) {
    return name[0] | name[1] << 8 | name[2] << 16 | name[3] << 24;
}

/// A format without a type is taken as normalised, or else as float.
TexelCoding dxgi_coding(uint32_t number) {
    using enum Format;
    using enum BlockFormat;
    const auto plain = TexelCoding::plain, no_alpha = TexelCoding::without_alpha;
    const auto blocks = TexelCoding::compressed;
    const auto fields = TexelCoding::in_fields;
    const TexelCoding bgrx8 = fields(rgba8, 4, {{{16, 8}, {8, 8}, {0, 8}, always_one}});
    // clang-format off
    const NumberedCoding known[] = {
        {1, plain(rgba32f)}, {2, plain(rgba32f)}, {3, plain(rgba32ui)}, {4, plain(rgba32i)},
        {5, no_alpha(rgba32f)}, {6, no_alpha(rgba32f)}, {7, no_alpha(rgba32ui)}, {8, no_alpha(rgba32i)},
        {9, plain(rgba16f)}, {10, plain(rgba16f)}, {11, plain(rgba16)}, {12, plain(rgba16ui)},
        {13, plain(rgba16_snorm)}, {14, plain(rgba16i)},
        {15, plain(rg32f)}, {16, plain(rg32f)}, {17, plain(rg32ui)}, {18, plain(rg32i)},
        {23, plain(rgb10a2)}, {24, plain(rgb10a2)}, {25, plain(rgb10a2ui)}, {26, plain(r11g11b10f)},
        {27, plain(rgba8)}, {28, plain(rgba8)}, {29, plain(rgba8_srgb)}, {30, plain(rgba8ui)},
        {31, plain(rgba8_snorm)}, {32, plain(rgba8i)},
        {33, plain(rg16f)}, {34, plain(rg16f)}, {35, plain(rg16)}, {36, plain(rg16ui)}, {37, plain(rg16_snorm)},
        {38, plain(rg16i)},
        {39, plain(r32f)}, {40, plain(r32f)}, {41, plain(r32f)}, {42, plain(r32ui)}, {43, plain(r32i)},
        {48, plain(rg8)}, {49, plain(rg8)}, {50, plain(rg8ui)}, {51, plain(rg8_snorm)}, {52, plain(rg8i)},
        {53, plain(r16)}, {54, plain(r16f)}, {55, plain(r16)}, {56, plain(r16)}, {57, plain(r16ui)},
        {58, plain(r16_snorm)}, {59, plain(r16i)},
        {60, plain(r8)}, {61, plain(r8)}, {62, plain(r8ui)}, {63, plain(r8_snorm)}, {64, plain(r8i)},
        {65, fields(rgba8, 1, {always_zero, always_zero, always_zero, {0, 8}})}, {67, TexelCoding::rgb9e5()},
        {70, blocks(bc1)}, {71, blocks(bc1)}, {72, blocks(bc1).srgb()},
        {73, blocks(bc2)}, {74, blocks(bc2)}, {75, blocks(bc2).srgb()},
        {76, blocks(bc3)}, {77, blocks(bc3)}, {78, blocks(bc3).srgb()},
        {79, blocks(bc4)}, {80, blocks(bc4)}, {81, blocks(bc4_snorm)},
        {82, blocks(bc5)}, {83, blocks(bc5)}, {84, blocks(bc5_snorm)},
        {85, fields(rgba8, 2, {{{11, 5}, {5, 6}, {0, 5}, always_one}})},
        {86, fields(rgba8, 2, {{{10, 5}, {5, 5}, {0, 5}, {15, 1}}})},
        {87, plain(bgra8)}, {88, bgrx8}, {90, plain(bgra8)}, {91, plain(bgra8_srgb)}, {92, bgrx8}, {93, bgrx8.srgb()},
        {94, blocks(bc6h)}, {95, blocks(bc6h)}, {96, blocks(bc6h_signed)},
        {97, blocks(bc7)}, {98, blocks(bc7)}, {99, blocks(bc7).srgb()},
        {115, fields(rgba8, 2, {{{8, 4}, {4, 4}, {0, 4}, {12, 4}}})}};
    // clang-format on
    const auto* found = std::ranges::find(known, number, &NumberedCoding::number);
    if (found != std::end(known)) return found->coding;
    const auto within = [&](uint32_t first, uint32_t last) { return number >= first && number <= last; };
    const char* family = within(19, 22) || within(44, 47)     ? " (depth with stencil)"
                         : within(68, 69) || within(100, 110) ? " (video)"
                         : within(111, 114)                   ? " (a palette)"
                         : within(133, 187)                   ? " (ASTC)"
                                                              : "";
    throw Error(fmt::format("the DXGI format {}{} is not supported", number, family));
}

/// These could be read as sRGB or not.
bool is_typeless_color(uint32_t dxgi_format) {
    constexpr uint32_t typeless[] = {27, 70, 73, 76, 90, 92, 97};
    return std::ranges::count(typeless, dxgi_format) > 0;
}

TexelCoding lettered_coding(uint32_t letters) {
    // DXT2 and DXT4 are premultiplied, which a GPU leaves to the shader. The small numbers are Direct3D 9's formats.
    constexpr std::pair<uint32_t, uint32_t> dxgi_formats[] = {{four_letters("DXT1"), 71},
                                                              {four_letters("DXT2"), 74},
                                                              {four_letters("DXT3"), 74},
                                                              {four_letters("DXT4"), 77},
                                                              {four_letters("DXT5"), 77},
                                                              {four_letters("ATI1"), 80},
                                                              {four_letters("BC4U"), 80},
                                                              {four_letters("BC4S"), 81},
                                                              {four_letters("ATI2"), 83},
                                                              {four_letters("BC5U"), 83},
                                                              {four_letters("BC5S"), 84},
                                                              {21, 87},
                                                              {22, 88},
                                                              {23, 85},
                                                              {25, 86},
                                                              {26, 115},
                                                              {28, 65},
                                                              {31, 24},
                                                              {32, 28},
                                                              {34, 35},
                                                              {36, 11},
                                                              {110, 13},
                                                              {111, 54},
                                                              {112, 34},
                                                              {113, 10},
                                                              {114, 41},
                                                              {115, 16},
                                                              {116, 2}};
    for (const auto& [known, dxgi_format] : dxgi_formats) {
        if (known == letters) return dxgi_coding(dxgi_format);
    }
    const std::string_view name(reinterpret_cast<const char*>(&letters), sizeof letters);
    const bool is_text = std::ranges::all_of(name, [](char letter) { return letter >= ' ' && letter <= '~'; });
    throw Error(is_text ? fmt::format(R"(the DDS format "{}" is not supported)", name)
                        : fmt::format("the Direct3D 9 format {} is not supported", letters));
}

/// Whether a format's pixels in memory are just what the masks describe.
bool has_masks(const FormatInfo& format, uint32_t bits, std::array<uint32_t, 4> masks) {
    if (static_cast<uint32_t>(format.bytes) * 8 != bits) return false;
    if (is_bgra(format.format)) std::swap(masks[0], masks[2]);
    for (int c = 0, first_bit = 0; c < 4; first_bit += format.channel_bits[c++]) {
        if (masks[c] != ((uint64_t{1} << format.channel_bits[c]) - 1) << first_bit) return false;
    }
    return true;
}

TexelCoding masked_coding(DdsPixelFormat pixels) {
    const auto is = [&](uint32_t flags) { return (pixels.flags & flags) != 0; };
    if (is(DdsPixelFormat::is_paletted)) throw Error("a DDS file with a palette is not supported");
    if (is(DdsPixelFormat::is_yuv)) throw Error("a DDS file in YUV is not supported");
    auto& [red, green, blue, alpha] = pixels.masks;
    const auto refusal = [&masks = pixels.masks, bits = pixels.bits] {
        return Error(fmt::format("DDS pixels of {} bits with the masks {:#x}, {:#x}, {:#x} and {:#x} are not supported",
                                 bits, masks[0], masks[1], masks[2], masks[3]));
    };
    if (pixels.bits % 8 != 0 || pixels.bits == 0 || pixels.bits > 32 || is(DdsPixelFormat::is_signed_with_luminance))
        throw refusal();

    // Only those masks count that the flags call for.
    if (!is(DdsPixelFormat::has_alpha | DdsPixelFormat::is_alpha_only | DdsPixelFormat::is_signed)) alpha = 0;
    if (is(DdsPixelFormat::is_luminance)) {
        // Pillow writes masks that lie outside its pixels, which are a byte of grey and perhaps one of alpha.
        if (pixels.bits == (alpha != 0 ? 16 : 8) && (red | alpha) >> pixels.bits != 0) {
            red = 0xff;
            alpha = alpha != 0 ? 0xff00 : 0;
        }
        green = blue = red;
    }
    if (pixels.bits == 32 && red == UINT32_MAX && green == 0) return TexelCoding::plain(Format::r32f);
    const NumberKind kind = is(DdsPixelFormat::is_signed) ? NumberKind::signed_normalized : NumberKind::normalized;
    for (const FormatInfo& format : all_formats()) {
        if (format.kind == kind && has_masks(format, pixels.bits, pixels.masks))
            return TexelCoding::plain(format.format);
    }
    if (kind != NumberKind::normalized || (red | green | blue | alpha) == 0) throw refusal();

    std::array fields{always_zero, always_zero, always_zero, always_one};
    for (size_t c = 0; c < 4; ++c) {
        const uint32_t mask = pixels.masks[c];
        if (mask == 0) continue;
        fields[c] = {std::countr_zero(mask), std::popcount(mask)};
        const auto end = static_cast<uint32_t>(fields[c].first_bit + fields[c].bits);
        if (end != std::bit_width(mask) || end > pixels.bits || fields[c].bits > 16) throw refusal();
    }
    const bool fits_bytes = std::ranges::max(fields, {}, &TexelField::bits).bits <= 8;
    return TexelCoding::in_fields(fits_bytes ? Format::rgba8 : Format::rgba16, static_cast<int>(pixels.bits / 8),
                                  fields);
}

struct DdsLayers {
    ImageKind kind;
    uint64_t count;
};

DdsLayers layers_of(const DdsHeader& header) {
    if ((header.shape & DdsHeader::is_volume) != 0) return {ImageKind::volume, header.depth};
    if ((header.shape & DdsHeader::is_cube) == 0) return {ImageKind::flat, 1};
    if ((header.shape & DdsHeader::all_faces) != DdsHeader::all_faces)
        throw Error(fmt::format("the DDS cube map has only {} of its 6 faces",
                                std::popcount(header.shape & DdsHeader::all_faces)));
    return {ImageKind::cube, 6};
}

DdsLayers layers_of(const DdsHeader& header, const Dx10Header& dx10) {
    const uint64_t elements = std::max(dx10.array_size, 1U);
    if (dx10.dimension == Dx10Header::volume) {
        if (elements > 1) throw Error("an array of volumes is not supported");
        return {ImageKind::volume, header.depth};
    }
    if (dx10.dimension != Dx10Header::row && dx10.dimension != Dx10Header::flat &&
        dx10.dimension != Dx10Header::unstated)
        throw Error(fmt::format("the DDS header is damaged: {} is no texture's dimension", dx10.dimension));
    if ((dx10.flags & Dx10Header::is_cube) == 0) return {elements > 1 ? ImageKind::array : ImageKind::flat, elements};
    if (header.width != header.height) throw Error("a cube map has six square faces");
    return {elements > 1 ? ImageKind::array : ImageKind::cube, 6 * elements};
}

}  // namespace

Image decode_dds(std::string_view bytes, MemoryBudget& budget) {
    const auto header = take_dds_header<DdsHeader>(bytes);
    if (header.size != sizeof header - sizeof header.signature)
        throw Error(fmt::format("the DDS header is damaged: it gives its size as {} bytes, not 124", header.size));
    const DdsPixelFormat& pixels = header.pixel_format;
    const bool has_letters = (pixels.flags & DdsPixelFormat::has_four_letters) != 0;
    const bool has_dx10 = has_letters && pixels.four_letters == four_letters("DX10");
    const Dx10Header dx10 = has_dx10 ? take_dds_header<Dx10Header>(bytes) : Dx10Header{};

    const TexelCoding coding = has_dx10      ? dxgi_coding(dx10.format)
                               : has_letters ? lettered_coding(pixels.four_letters)
                                             : masked_coding(pixels);
    const DdsLayers layers = has_dx10 ? layers_of(header, dx10) : layers_of(header);
    const ImageDesc desc =
        checked_texture_desc(coding.format, {header.width, dx10.dimension == Dx10Header::row ? 1 : header.height},
                             layers.kind, layers.count, std::max(header.levels, 1U));

    // Each layer is followed by its own mip levels. A volume is one such layer, whose levels hold all their slices.
    const bool is_volume = desc.kind == ImageKind::volume;
    std::array<uint64_t, max_mip_levels + 1> level_start{};
    for (int level = 0; level < desc.levels; ++level)
        level_start[level + 1] =
            level_start[level] + coding.layer_bytes(desc, level) * (is_volume ? layers_in_level(desc, level) : 1);
    const uint64_t chain = level_start[desc.levels], promised = chain * (is_volume ? 1 : desc.layers);
    if (promised > bytes.size()) {
        throw Error(fmt::format("the DDS file is cut off: its header promises {} bytes of texels, but {} follow",
                                promised, bytes.size()));
    }
    const ShippedTexture shipped{.states_encoding = has_dx10 && !is_typeless_color(dx10.format)};
    return unpack_texture(desc, coding, shipped, budget, [&](Subresource part) {
        const uint64_t size = coding.layer_bytes(desc, part.level);
        return bytes.substr(level_start[part.level] + part.layer * (is_volume ? size : chain), size);
    });
}

}  // namespace tessera
