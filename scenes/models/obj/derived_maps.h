// MTL keeps heights, masks and roughness in images of any kind. These are the textures that shaders want instead.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <utility>

#include <tessera/core/image.h>

#include "core/support/memory_budget.h"

namespace tessera {

enum class MapChannel : uint8_t { red, green, blue, alpha, luminance };

/// One number for each texel of an image. Without an image it is 1 everywhere.
struct ScalarMap {
    const Image* image = nullptr;
    MapChannel channel = MapChannel::luminance;

    bool operator<(const ScalarMap& other) const {
        return image != other.image ? std::less<>()(image, other.image) : channel < other.channel;
    }
};

/// Works out each answer once. The images that it is given must outlive it.
class DerivedMaps {
public:
    struct Mask {
        std::shared_ptr<Image> texture;
        bool is_binary;  ///< It is black or white, but for the soft edges between those.
    };

    explicit DerivedMaps(MemoryBudget& budget) : budget_(budget) {}

    /// Whether any texel is less than opaque.
    bool has_alpha(const Image& image);
    /// Whether its texels look like normals in tangent space, rather than heights.
    bool holds_normals(const Image& image);

    /// From black to white, the surface rises by 2% of the map's width.
    std::shared_ptr<Image> normals_of_heights(const ScalarMap& heights, bool wraps);
    /// Its values are in red.
    const Mask& mask(const ScalarMap& opacity);
    /// Roughness in green and metallic in blue. If both have an image, they must be of one size.
    std::shared_ptr<Image> finish(const ScalarMap& roughness, const ScalarMap& metallic);

private:
    MemoryBudget& budget_;
    std::map<const Image*, bool> has_alpha_, holds_normals_;
    std::map<std::pair<ScalarMap, bool>, std::shared_ptr<Image>> normals_;
    std::map<ScalarMap, Mask> masks_;
    std::map<std::pair<ScalarMap, ScalarMap>, std::shared_ptr<Image>> finishes_;
};

}  // namespace tessera
