#pragma once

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
};

/// A texture from decoded files, one for each layer. 16 bits are kept. Throws if the layers differ.
TESSERA_API std::shared_ptr<Image> texture_from_files(std::span<const Image> layers, const TextureUse& use);

/// An 8-bit texture from a generator's linear values. A cube has them on every face.
TESSERA_API std::shared_ptr<Image> texture_from_values(const Image& values, const TextureUse& use);

}  // namespace tessera
