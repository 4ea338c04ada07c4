#pragma once

#include <compare>

#include <tessera/raster/resources.h>

namespace tessera {

struct TextureUse {
    /// Whether it holds colours, which a shader is to read as linear and straight. Then 8- and 16-bit values are sRGB,
    /// and an EXR file's are divided by alpha.
    bool srgb = true;
    bool mipmaps = true;
    ImageKind kind = ImageKind::flat;
    /// In place of `srgb`, for colours that a shader is to read sRGB-encoded. Linear ones are then converted.
    bool in_gamma_space = false;
    /// A DDS or KTX2 file that says that it is not sRGB is believed, unless this is set.
    bool overrides_encoding = false;
    /// Such a file has its own mip levels, however few. With this, one that has a single level gets the rest built.
    bool insists_on_mipmaps = false;

    auto operator<=>(const TextureUse&) const = default;
};

/// What `texture_from_files` would make of these. Throws if the layers differ.
TESSERA_API ImageDesc describe_texture(std::span<const Image> layers, const TextureUse& use);

/// A texture from decoded files, one for each layer. 16 bits are kept. Throws if the layers differ. A DDS or KTX2
/// file keeps its format and mip levels and, by itself and as `ImageKind::flat`, is whichever kind it says it is.
TESSERA_API std::shared_ptr<Image> texture_from_files(std::span<const Image> layers, const TextureUse& use);

/// A normal map that has only x and y, as BC5 has, with z worked out and all three mapped to 0..1, as in a PNG.
TESSERA_API std::shared_ptr<Image> complete_normal_map(const Image& two_channels);

/// An 8-bit texture from a generator's linear values. A cube has them on every face.
TESSERA_API std::shared_ptr<Image> texture_from_values(const Image& values, const TextureUse& use);

}  // namespace tessera
