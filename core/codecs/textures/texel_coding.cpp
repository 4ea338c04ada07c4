#include "core/codecs/textures/texel_coding.h"

#include <algorithm>
#include <bit>

#include <fmt/core.h>

#include "core/codecs/textures/block_decoders.h"
#include "core/parallel/parallel.h"

namespace tessera {
namespace {

int blocks_along(int texels) { return (texels + block_side - 1) / block_side; }

uint32_t highest_of(int bits) { return UINT32_MAX >> (32 - bits); }

/// The code for 1 in a format whose channels are alike.
uint32_t code_of_one(const FormatInfo& format) {
    const int bits = format.channel_bits[0];
    if (format.kind == NumberKind::floating) return bits == 16 ? 0x3c00 : std::bit_cast<uint32_t>(1.0f);
    return format.kind == NumberKind::integer ? 1 : highest_of(format.is_signed ? bits - 1 : bits);
}

void unpack_fields(const TexelCoding& coding, std::string_view row, std::byte* to) {
    const FormatInfo& format = info(coding.format);
    const int bits = format.channel_bits[0];
    const uint32_t one = code_of_one(format);
    for (; !row.empty(); row.remove_prefix(coding.bytes)) {
        for (const TexelField& field : coding.fields) {
            uint64_t code = field.is_one ? one : 0;
            if (field.bits > 0) {
                const int shift = field.first_bit % 8;
                std::memcpy(&code, &row[field.first_bit / 8], (shift + field.bits + 7) / 8);
                const uint32_t highest = highest_of(field.bits);
                code = code >> shift & highest;
                if (field.bits != bits && format.kind == NumberKind::normalized)
                    code = (code * one + highest / 2) / highest;
            }
            to = std::copy_n(reinterpret_cast<const std::byte*>(&code), bits / 8, to);
        }
    }
}

/// A half holds each of these numbers exactly.
void unpack_shared_exponents(std::string_view words, Image& image, Subresource part, int y) {
    std::vector<Vec4f> row(image.level(part.level).width);
    for (Vec4f& texel : row) {
        uint32_t word = 0;
        words.remove_prefix(words.copy(reinterpret_cast<char*>(&word), sizeof word));
        const float scale = static_cast<float>(1U << (word >> 27)) * 0x1p-24f;
        const auto channel = [&](int c) { return static_cast<float>(word >> 9 * c & 0x1ff) * scale; };
        texel = {channel(0), channel(1), channel(2), 1};
    }
    image.write_row(y, row, part);
}

/// Decodes the row of blocks that begins at `top`. What lies beyond the plane is dropped.
void unpack_blocks(const TexelCoding& coding, std::string_view blocks, const Plane& plane, int top) {
    const bool has_bytes = info(coding.format).channel_bits[0] == 8;
    for (int left = 0; left < plane.width; left += block_side, blocks.remove_prefix(coding.bytes)) {
        const BlockTexels texels = decode_block(coding.block_format, BlockBits(blocks.substr(0, coding.bytes)));
        for (int y = 0; y < std::min(block_side, plane.height - top); ++y) {
            for (int x = 0; x < std::min(block_side, plane.width - left); ++x) {
                const std::array<uint16_t, 4>& texel = texels[y * block_side + x];
                std::byte* to = plane.at(left + x, top + y);
                if (has_bytes) {
                    std::ranges::transform(texel, to, [](uint16_t code) { return static_cast<std::byte>(code); });
                } else {
                    std::memcpy(to, texel.data(), plane.pixel_bytes);
                }
            }
        }
    }
}

void unpack_layer(const TexelCoding& coding, std::string_view bytes, Image& image, Subresource part) {
    assert(bytes.size() == coding.layer_bytes(image.desc(), part.level));
    const Plane plane = image.plane(part);
    const bool in_blocks = coding.kind == TexelCoding::Kind::blocks;
    const int rows_at_once = in_blocks ? block_side : 1;
    const size_t row_bytes = static_cast<size_t>(in_blocks ? blocks_along(plane.width) : plane.width) * coding.bytes;
    parallel_bands(1, plane.height, [&](int, int top, int bottom) {
        assert(top % rows_at_once == 0);
        for (int y = top; y < bottom; y += rows_at_once) {
            const std::string_view row = bytes.substr(y / rows_at_once * row_bytes, row_bytes);
            switch (coding.kind) {
                case TexelCoding::Kind::as_in_memory: std::memcpy(plane.at(0, y), row.data(), row.size()); break;
                case TexelCoding::Kind::fields: unpack_fields(coding, row, plane.at(0, y)); break;
                case TexelCoding::Kind::shared_exponent: unpack_shared_exponents(row, image, part, y); break;
                case TexelCoding::Kind::blocks: unpack_blocks(coding, row, plane, y); break;
            }
        }
    });
}

/// The format of four channels that are each like the first of `format`.
Format with_four_channels(Format format) {
    const FormatInfo& given = info(format);
    for (const FormatInfo& other : all_formats()) {
        if (other.kind == given.kind && other.is_signed == given.is_signed &&
            is_srgb(other.format) == is_srgb(format) &&
            std::ranges::count(other.channel_bits, given.channel_bits[0]) == 4)
            return other.format;
    }
    throw Error(fmt::format("the channels of {} cannot be swizzled", given.name));
}

}  // namespace

TexelCoding TexelCoding::plain(Format format) { return {Kind::as_in_memory, format, info(format).bytes}; }

TexelCoding TexelCoding::compressed(BlockFormat format) {
    return {Kind::blocks, info(format).format, info(format).bytes, {}, format};
}

TexelCoding TexelCoding::in_fields(Format format, int bytes, const std::array<TexelField, 4>& fields) {
    return {Kind::fields, format, bytes, fields};
}

TexelCoding TexelCoding::without_alpha(Format format) {
    const int bits = info(format).channel_bits[0];
    return in_fields(format, 3 * bits / 8, {{{0, bits}, {bits, bits}, {2 * bits, bits}, always_one}});
}

TexelCoding TexelCoding::rgb9e5() { return {Kind::shared_exponent, Format::rgba16f, 4}; }

TexelCoding TexelCoding::srgb() const {
    TexelCoding encoded = *this;
    encoded.format = with_srgb(format);
    assert(is_srgb(encoded.format));
    return encoded;
}

uint64_t TexelCoding::layer_bytes(const ImageDesc& desc, int level) const {
    const auto along = [&](int size) -> uint64_t {
        const int texels = std::max(1, size >> level);
        return kind == Kind::blocks ? blocks_along(texels) : texels;
    };
    return along(desc.width) * along(desc.height) * bytes;
}

int layers_in_level(const ImageDesc& desc, int level) {
    return desc.kind == ImageKind::volume ? std::max(1, desc.layers >> level) : desc.layers;
}

ImageDesc checked_texture_desc(Format format, Vector<uint32_t, 2> size, ImageKind kind, uint64_t layers,
                               uint32_t levels) {
    if (std::max<uint64_t>({size.x, size.y, layers, levels}) > INT32_MAX) {
        throw Error(fmt::format("the header is damaged: it gives {}x{} texels, {} layers and {} mip levels", size.x,
                                size.y, layers, levels));
    }
    const ImageDesc desc{format, static_cast<int>(size.x), static_cast<int>(size.y),
                         kind,   static_cast<int>(layers), static_cast<int>(levels)};
    desc.validate();
    return desc;
}

Image unpack_texture(const ImageDesc& desc, const TexelCoding& coding, ShippedTexture shipped, MemoryBudget& budget,
                     const std::function<std::string_view(Subresource)>& bytes_of) {
    const bool keeps_blocks = coding.kind == TexelCoding::Kind::blocks;
    uint64_t block_bytes = 0;
    for (int level = 0; level < desc.levels && keeps_blocks; ++level)
        block_bytes += coding.layer_bytes(desc, level) * layers_in_level(desc, level);
    budget.charge(desc.bytes() + block_bytes);

    Image image(desc);
    if (keeps_blocks) {
        shipped.block_format = coding.block_format;
        shipped.blocks.resize(desc.levels);
    }
    for (int level = 0; level < desc.levels; ++level) {
        for (int layer = 0; layer < image.level(level).layers; ++layer) {
            const std::string_view bytes = bytes_of({level, layer});
            unpack_layer(coding, bytes, image, {level, layer});
            if (keeps_blocks) shipped.blocks[level] += bytes;
        }
    }
    // Colour bytes of which the file says nothing are taken as a PNG's are.
    if (!shipped.states_encoding && is_srgb(with_srgb(desc.format))) image.set_meaning({Content::picture});
    image.set_shipped(std::make_shared<const ShippedTexture>(std::move(shipped)));
    return image;
}

Image swizzled(const Image& image, std::string_view letters, MemoryBudget& budget) {
    const FormatInfo& format = info(image.format());
    ImageDesc desc = image.desc();
    desc.format = with_four_channels(format.format);
    TexelCoding coding = TexelCoding::in_fields(desc.format, format.bytes, {});
    const std::string_view stored =
        std::string_view(is_bgra(format.format) ? "bgra" : "rgba").substr(0, format.channels());
    for (size_t c = 0; c < 4; ++c) {
        const size_t place = stored.find(letters[c]);
        const int bits = format.channel_bits[0];
        coding.fields[c] = place != std::string_view::npos          ? TexelField{static_cast<int>(place) * bits, bits}
                           : letters[c] == '1' || letters[c] == 'a' ? always_one
                                                                    : always_zero;
    }
    std::string layer;
    const ShippedTexture shipped{.asks_for_mips = image.shipped()->asks_for_mips};
    return unpack_texture(desc, coding, shipped, budget, [&](Subresource part) {
        layer.resize(coding.layer_bytes(desc, part.level));
        image.copy_to(std::as_writable_bytes(std::span(layer)), part);
        return std::string_view(layer);
    });
}

}  // namespace tessera
