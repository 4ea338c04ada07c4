// Reads KTX2. Its header names a format by its number in Vulkan, and an index says where each mip level lies. A level
// may be "supercompressed" as a whole, and a list of keys and values may ask for flipped rows or other channels.
#include <algorithm>
#include <memory>
#include <utility>

#include <fmt/core.h>
#include <zlib.h>
#include <zstd.h>

#include "core/codecs/file_formats.h"
#include "core/codecs/textures/texel_coding.h"
#include "core/support/file.h"

namespace tessera {
namespace {

enum class Supercompression : uint32_t { none, basis_lz, zstandard, zlib };

struct Ktx2Header {
    char signature[12];
    uint32_t format, type_size, width, height, depth, layers, faces, levels;
    Supercompression supercompression;
    uint32_t descriptor_offset, descriptor_size, keys_offset, keys_size;
    uint64_t global_data_offset, global_data_size;
};

struct Ktx2Level {
    uint64_t offset, size, inflated_size;
};

static_assert(sizeof(Ktx2Header) == 80 && sizeof(Ktx2Level) == 24);

std::string_view ktx2_part(std::string_view bytes, uint64_t offset, uint64_t size, std::string_view name) {
    if (offset <= bytes.size() && size <= bytes.size() - offset) return bytes.substr(offset, size);
    throw Error(fmt::format("the KTX2 file is damaged or cut off: {} does not fit in it", name));
}

template <class T>
T ktx2_value(std::string_view bytes, uint64_t offset, std::string_view name) {
    T value{};
    ktx2_part(bytes, offset, sizeof value, name).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
}

/// Basis textures have no Vulkan format, and are known by the colour model in their data format descriptor.
void refuse_basis(std::string_view file, const Ktx2Header& header) {
    constexpr uint64_t model_offset = 12;
    constexpr uint8_t etc1s = 163, uastc = 166, uastc_hdr = 167, uastc_hdr_6x6 = 168;
    const uint8_t model = header.format == 0 ? ktx2_value<uint8_t>(file, header.descriptor_offset + model_offset,
                                                                   "the format's descriptor")
                                             : 0;
    const bool is_etc1s = model == etc1s || header.supercompression == Supercompression::basis_lz;
    if (!is_etc1s && model != uastc && model != uastc_hdr && model != uastc_hdr_6x6) return;
    throw Error(fmt::format(
        "Basis Universal ({}) is not supported; transcode the file to BC or plain texels, as `ktx transcode` does",
        is_etc1s ? "ETC1S" : "UASTC"));
}

TexelCoding vulkan_coding(uint32_t number) {
    using enum Format;
    using enum BlockFormat;
    const auto plain = TexelCoding::plain, no_alpha = TexelCoding::without_alpha;
    const auto blocks = TexelCoding::compressed;
    const auto fields = TexelCoding::in_fields;
    const auto packed = [](const std::array<TexelField, 4>& parts) { return TexelCoding::in_fields(rgba8, 2, parts); };
    const auto bgr = [](Format format) {
        return TexelCoding::in_fields(format, 3, {{{16, 8}, {8, 8}, {0, 8}, always_one}});
    };
    const auto bgra = [](Format format) {
        return TexelCoding::in_fields(format, 4, {{{16, 8}, {8, 8}, {0, 8}, {24, 8}}});
    };
    // clang-format off
    const NumberedCoding known[] = {
        {1, fields(rgba8, 1, {{{4, 4}, {0, 4}, always_zero, always_one}})},
        {2, packed({{{12, 4}, {8, 4}, {4, 4}, {0, 4}}})}, {3, packed({{{4, 4}, {8, 4}, {12, 4}, {0, 4}}})},
        {4, packed({{{11, 5}, {5, 6}, {0, 5}, always_one}})}, {5, packed({{{0, 5}, {5, 6}, {11, 5}, always_one}})},
        {6, packed({{{11, 5}, {6, 5}, {1, 5}, {0, 1}}})}, {7, packed({{{1, 5}, {6, 5}, {11, 5}, {0, 1}}})},
        {8, packed({{{10, 5}, {5, 5}, {0, 5}, {15, 1}}})},
        {9, plain(r8)}, {10, plain(r8_snorm)}, {13, plain(r8ui)}, {14, plain(r8i)},
        {15, fields(rgba8_srgb, 1, {{{0, 8}, always_zero, always_zero, always_one}})},
        {16, plain(rg8)}, {17, plain(rg8_snorm)}, {20, plain(rg8ui)}, {21, plain(rg8i)},
        {22, fields(rgba8_srgb, 2, {{{0, 8}, {8, 8}, always_zero, always_one}})},
        {23, no_alpha(rgba8)}, {24, no_alpha(rgba8_snorm)}, {27, no_alpha(rgba8ui)}, {28, no_alpha(rgba8i)},
        {29, no_alpha(rgba8_srgb)},
        {30, bgr(rgba8)}, {31, bgr(rgba8_snorm)}, {34, bgr(rgba8ui)}, {35, bgr(rgba8i)}, {36, bgr(rgba8_srgb)},
        {37, plain(rgba8)}, {38, plain(rgba8_snorm)}, {41, plain(rgba8ui)}, {42, plain(rgba8i)},
        {43, plain(rgba8_srgb)},
        {44, plain(bgra8)}, {45, bgra(rgba8_snorm)}, {48, bgra(rgba8ui)}, {49, bgra(rgba8i)}, {50, plain(bgra8_srgb)},
        {51, plain(rgba8)}, {52, plain(rgba8_snorm)}, {55, plain(rgba8ui)}, {56, plain(rgba8i)},
        {57, plain(rgba8_srgb)},
        {58, fields(rgba16, 4, {{{20, 10}, {10, 10}, {0, 10}, {30, 2}}})},
        {62, fields(rgba16ui, 4, {{{20, 10}, {10, 10}, {0, 10}, {30, 2}}})}, {64, plain(rgb10a2)}, {68, plain(rgb10a2ui)},
        {70, plain(r16)}, {71, plain(r16_snorm)}, {74, plain(r16ui)}, {75, plain(r16i)}, {76, plain(r16f)},
        {77, plain(rg16)}, {78, plain(rg16_snorm)}, {81, plain(rg16ui)}, {82, plain(rg16i)}, {83, plain(rg16f)},
        {84, no_alpha(rgba16)}, {85, no_alpha(rgba16_snorm)}, {88, no_alpha(rgba16ui)}, {89, no_alpha(rgba16i)},
        {90, no_alpha(rgba16f)},
        {91, plain(rgba16)}, {92, plain(rgba16_snorm)}, {95, plain(rgba16ui)}, {96, plain(rgba16i)},
        {97, plain(rgba16f)},
        {98, plain(r32ui)}, {99, plain(r32i)}, {100, plain(r32f)},
        {101, plain(rg32ui)}, {102, plain(rg32i)}, {103, plain(rg32f)},
        {104, no_alpha(rgba32ui)}, {105, no_alpha(rgba32i)}, {106, no_alpha(rgba32f)},
        {107, plain(rgba32ui)}, {108, plain(rgba32i)}, {109, plain(rgba32f)},
        {122, plain(r11g11b10f)}, {123, TexelCoding::rgb9e5()}, {124, plain(r16)}, {126, plain(r32f)},
        {131, blocks(bc1_opaque)}, {132, blocks(bc1_opaque).srgb()}, {133, blocks(bc1)}, {134, blocks(bc1).srgb()},
        {135, blocks(bc2)}, {136, blocks(bc2).srgb()}, {137, blocks(bc3)}, {138, blocks(bc3).srgb()},
        {139, blocks(bc4)}, {140, blocks(bc4_snorm)}, {141, blocks(bc5)}, {142, blocks(bc5_snorm)},
        {143, blocks(bc6h)}, {144, blocks(bc6h_signed)}, {145, blocks(bc7)}, {146, blocks(bc7).srgb()},
        {1000340000, packed({{{8, 4}, {4, 4}, {0, 4}, {12, 4}}})},
        {1000340001, packed({{{0, 4}, {4, 4}, {8, 4}, {12, 4}}})},
        {1000470000, packed({{{0, 5}, {5, 5}, {10, 5}, {15, 1}}})},
        {1000470001, fields(rgba8, 1, {always_zero, always_zero, always_zero, {0, 8}})}};
    // clang-format on
    const auto* found = std::ranges::find(known, number, &NumberedCoding::number);
    if (found != std::end(known)) return found->coding;
    const auto within = [&](uint32_t first, uint32_t last) { return number >= first && number <= last; };
    const char* family = number == 0                                          ? " (undefined)"
                         : within(110, 121)                                   ? " (64-bit channels)"
                         : within(125, 130)                                   ? " (24-bit depth, or stencil)"
                         : within(147, 156)                                   ? " (ETC2 or EAC)"
                         : within(157, 184) || within(1000066000, 1000066013) ? " (ASTC)"
                         : within(1000054000, 1000054007)                     ? " (PVRTC)"
                                                                              : "";
    throw Error(fmt::format("the Vulkan format {}{} is not supported", number, family));
}

/// A count of 0 means that the texture has no such dimension.
ImageDesc desc_of(const Ktx2Header& header, Format format) {
    if (header.faces != 1 && header.faces != 6)
        throw Error(fmt::format("the KTX2 header is damaged: it gives {} faces, not 1 or 6", header.faces));
    if (header.faces == 6 && (header.width != header.height || header.depth != 0))
        throw Error("a cube map has six square faces");
    if (header.depth != 0 && header.layers > 1) throw Error("an array of volumes is not supported");
    const ImageKind kind = header.depth != 0                         ? ImageKind::volume
                           : header.faces == 6 && header.layers <= 1 ? ImageKind::cube
                           : header.layers != 0                      ? ImageKind::array
                                                                     : ImageKind::flat;
    const uint64_t layers = header.depth != 0 ? header.depth : uint64_t{std::max(header.layers, 1U)} * header.faces;
    return checked_texture_desc(format, {header.width, std::max(header.height, 1U)}, kind, layers,
                                std::max(header.levels, 1U));
}

/// The text that a key has, or else nothing.
std::string_view value_of_key(std::string_view list, std::string_view key) {
    for (uint64_t offset = 0; offset + sizeof(uint32_t) <= list.size();) {
        const auto size = ktx2_value<uint32_t>(list, offset, "a key");
        const std::string_view entry = ktx2_part(list, offset + sizeof size, size, "a key with its value");
        if (entry.substr(0, entry.find('\0')) == key && entry.size() > key.size()) {
            const std::string_view value = entry.substr(key.size() + 1);
            return value.substr(0, value.find('\0'));
        }
        offset += sizeof size + (uint64_t{size} + 3) / 4 * 4;
    }
    return {};
}

/// The mip levels of a file, which are checked against its size at once, and inflated one at a time.
class Ktx2Levels {
public:
    Ktx2Levels(std::string_view file, const Ktx2Header& header, const ImageDesc& desc, const TexelCoding& coding)
        : scheme_(header.supercompression) {
        if (scheme_ > Supercompression::zlib)
            throw Error(
                fmt::format("the KTX2 supercompression scheme {} is not supported", static_cast<uint32_t>(scheme_)));
        for (int level = 0; level < desc.levels; ++level) {
            const auto entry =
                ktx2_value<Ktx2Level>(file, sizeof header + level * sizeof(Ktx2Level), "the index of mip levels");
            const uint64_t needed = coding.layer_bytes(desc, level) * layers_in_level(desc, level);
            const uint64_t given = scheme_ == Supercompression::none ? entry.size : entry.inflated_size;
            if (given != needed) {
                throw Error(fmt::format("the KTX2 file is damaged: mip level {} has {} bytes, but its texels take {}",
                                        level, given, needed));
            }
            if (needed > max_file_bytes) throw Error("a mip level of a KTX2 file must be smaller than 2 GiB");
            levels_.push_back({ktx2_part(file, entry.offset, entry.size, fmt::format("mip level {}", level)), needed});
        }
    }

    uint64_t working_memory() const { return scheme_ == Supercompression::none ? 0 : levels_[0].size; }

    /// It holds until another level is asked for.
    std::string_view operator[](int level) {
        const auto [stored, size] = levels_[level];
        if (scheme_ == Supercompression::none) return stored;
        // The first level is the largest. Its room is left untouched, so a size that the file only claims costs
        // nothing.
        if (!inflated_) inflated_ = std::make_unique_for_overwrite<char[]>(levels_[0].size);
        if (std::exchange(inflated_level_, level) != level && !inflate(stored, size))
            throw Error(
                fmt::format("the KTX2 file is damaged: mip level {} cannot be inflated to its {} bytes", level, size));
        return {inflated_.get(), size};
    }

private:
    struct Level {
        std::string_view stored;
        uint64_t size;
    };

    bool inflate(std::string_view stored, uint64_t size) {
        if (scheme_ == Supercompression::zstandard)
            return ZSTD_decompress(inflated_.get(), size, stored.data(), stored.size()) == size;
        uLongf written = size;
        return uncompress(reinterpret_cast<Bytef*>(inflated_.get()), &written,
                          reinterpret_cast<const Bytef*>(stored.data()), stored.size()) == Z_OK &&
               written == size;
    }

    Supercompression scheme_;
    std::vector<Level> levels_;
    std::unique_ptr<char[]> inflated_;
    int inflated_level_ = -1;
};

void mirror(const Plane& plane, bool left_to_right, bool top_to_bottom) {
    const size_t row_bytes = static_cast<size_t>(plane.width) * plane.pixel_bytes;
    for (int y = 0; y < plane.height / 2 && top_to_bottom; ++y)
        std::swap_ranges(plane.at(0, y), plane.at(0, y) + row_bytes, plane.at(0, plane.height - 1 - y));
    for (int y = 0; y < plane.height && left_to_right; ++y) {
        for (int x = 0; x < plane.width / 2; ++x)
            std::swap_ranges(plane.at(x, y), plane.at(x + 1, y), plane.at(plane.width - 1 - x, y));
    }
}

/// The orientation's letters say which way the file's columns and rows run: "rd" is right and down, and "lu" left and
/// up.
void turn_upright(Image& image, std::string_view orientation) {
    const bool runs_left = orientation.starts_with('l'), runs_up = orientation.size() > 1 && orientation[1] == 'u';
    if (!runs_left && !runs_up) return;
    for (int level = 0; level < image.desc().levels; ++level) {
        for (int layer = 0; layer < image.level(level).layers; ++layer)
            mirror(image.plane({level, layer}), runs_left, runs_up);
    }
    // The file's blocks no longer stand for these texels.
    image.set_shipped(
        std::make_shared<const ShippedTexture>(ShippedTexture{.asks_for_mips = image.shipped()->asks_for_mips}));
}

}  // namespace

Image decode_ktx2(std::string_view bytes, MemoryBudget& budget) {
    if (bytes.starts_with("\xabKTX 11"))
        throw Error("KTX version 1 is not supported; convert the file to KTX2, as `ktx2ktx2` does");
    const auto header = ktx2_value<Ktx2Header>(bytes, 0, "the header");
    if (!bytes.starts_with("\xabKTX 20\xbb\r\n\x1a\n")) throw Error("the KTX2 file is damaged: its signature is wrong");
    refuse_basis(bytes, header);
    const TexelCoding coding = vulkan_coding(header.format);
    const ImageDesc desc = desc_of(header, coding.format);
    const std::string_view keys = ktx2_part(bytes, header.keys_offset, header.keys_size, "the list of keys");
    const std::string_view swizzle = value_of_key(keys, "KTXswizzle");
    if (!swizzle.empty() && (swizzle.size() != 4 || swizzle.find_first_not_of("rgba01") != std::string_view::npos))
        throw Error(R"(the KTX2 file is damaged: its swizzle is not four letters of "rgba01")");

    Ktx2Levels levels(bytes, header, desc, coding);
    MemoryBudget(budget.left()).charge(desc.bytes() + levels.working_memory());  // It is given back, so a copy pays.
    Image image = unpack_texture(desc, coding, {.asks_for_mips = header.levels == 0}, budget, [&](Subresource part) {
        const uint64_t size = coding.layer_bytes(desc, part.level);
        return levels[part.level].substr(part.layer * size, size);
    });
    // Every API has a cube's faces the same way up, and reads them as they are stored.
    if (header.faces == 1) turn_upright(image, value_of_key(keys, "KTXorientation"));
    if (swizzle.empty() || swizzle == "rgba") return image;
    return swizzled(image, swizzle, budget);
}

}  // namespace tessera
