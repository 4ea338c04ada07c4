#pragma once

#include <tessera/raster/resources.h>

namespace tessera {

struct TextureUse {
    bool srgb = true;  ///< Whether 8- and 16-bit values are sRGB. Floats never are.
    bool mipmaps = true;
    ImageKind kind = ImageKind::flat;
};

/// A texture from decoded files, one for each layer. 16 bits are kept. Throws if the layers differ.
TESSERA_API std::shared_ptr<Image> texture_from_files(std::span<const Image> layers, const TextureUse& use);

/// An 8-bit texture from a generator's linear values. A cube has them on every face.
TESSERA_API std::shared_ptr<Image> texture_from_values(const Image& values, const TextureUse& use);

}  // namespace tessera
