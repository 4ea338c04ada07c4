#pragma once

#include <map>

#include <tessera/pipeline/material.h>

namespace tessera {

class FrameResources;

/// Hashes of textures' texels. They hold for as long as nobody changes those textures.
using TextureDigests = std::map<std::shared_ptr<const Image>, uint64_t>;

/// All that the picture of a sky depends on. Two equal ones draw the same bits, even in different scenes.
struct SkyIdentity {
    std::shared_ptr<const Shader> shader{};
    std::vector<RenderState> states{};
    std::vector<TextureBinding> bindings{};  ///< Without their images.
    std::string values{};                    ///< Names and numbers, and the digests of textures.

    bool operator==(const SkyIdentity&) const = default;
};

/// None if it reads something that this frame draws or computes, which is not known yet.
std::optional<SkyIdentity> identity_of_sky(const Material& sky, FrameResources& resources, double time, double fps,
                                           TextureDigests& digests);

}  // namespace tessera
