// What DDS and KTX2 share: the ways in which a file may hold its texels, and getting them into an Image.
#pragma once

#include <functional>

#include "core/codecs/textures/shipped_texture.h"
#include "core/support/memory_budget.h"

namespace tessera {

/// Where a channel lies in a file's texel, counted from its lowest bit. Without any bits it is a constant.
struct TexelField {
    int first_bit = 0, bits = 0;
    bool is_one = false;
};

inline constexpr TexelField always_zero{}, always_one{.is_one = true};

struct TexelCoding {
    enum class Kind : uint8_t { as_in_memory, fields, shared_exponent, blocks };

    Kind kind;
    Format format;  ///< Of the image.
    int bytes;      ///< Of a texel or a block.
    std::array<TexelField, 4> fields{};
    BlockFormat block_format{};

    static TexelCoding plain(Format format);
    static TexelCoding compressed(BlockFormat format);
    /// `format` has four channels of whole bytes. An unsigned field may be narrower, and a normalised one is scaled.
    static TexelCoding in_fields(Format format, int bytes, const std::array<TexelField, 4>& fields);
    /// The first three channels of a format that has four.
    static TexelCoding without_alpha(Format format);
    /// Three mantissas of 9 bits, and one exponent of 5.
    static TexelCoding rgb9e5();

    /// The same, for colours that are sRGB-encoded.
    TexelCoding srgb() const;
    /// What the file takes for one layer of a mip level. Rows have no padding.
    uint64_t layer_bytes(const ImageDesc& desc, int level) const;
};

/// A format by its number in a file.
struct NumberedCoding {
    uint32_t number;
    TexelCoding coding;
};

/// A volume has fewer layers in each mip level.
int layers_in_level(const ImageDesc& desc, int level);

/// Fills in the sizes and counts from a file's header, and throws if no image can have them.
ImageDesc checked_texture_desc(Format format, Vector<uint32_t, 2> size, ImageKind kind, uint64_t layers,
                               uint32_t levels);

/// `bytes_of(part)` is asked for every layer of one mip level before any of the next.
Image unpack_texture(const ImageDesc& desc, const TexelCoding& coding, ShippedTexture shipped, MemoryBudget& budget,
                     const std::function<std::string_view(Subresource)>& bytes_of);

/// An image in which each channel is one of another's, or a constant, by a letter of "rgba01".
Image swizzled(const Image& image, std::string_view letters, MemoryBudget& budget);

}  // namespace tessera
