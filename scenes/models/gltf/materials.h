#pragma once

#include "scenes/models/gltf/buffers.h"
#include "scenes/models/importers.h"

namespace tessera::gltf {

/// One of a material's textures, and the property of `pbr` that it is for.
struct MapEntry {
    const char* property;
    int second_uv_bit;  ///< In the property `second_uv_maps`.
    bool holds_color;
    int texture, uv_set;
    TextureBinding placed;  ///< With its tiling, offset and rotation.
};

struct MaterialEntry {
    enum class AlphaMode : uint8_t { opaque, mask, blend };

    PropertyValues values{};  ///< For `pbr`.
    std::vector<MapEntry> maps{};
    bool unlit = false, emits = false, double_sided = false;
    AlphaMode alpha_mode = AlphaMode::opaque;
    double alpha_cutoff = 0;
};

/// A file's materials, as `pbr` and `unlit` ones.
class Materials {
public:
    Materials(Document& document, const Buffers& buffers, const Import& context);

    /// No index gives glTF's default material. Without `lit` it is the unlit form of the material.
    std::shared_ptr<const Material> get(std::optional<int> index, bool lit);
    /// Gives their images to the materials that were asked for.
    void load_images() const { wanted_.load(context_.textures); }

private:
    struct TextureEntry {
        std::optional<int> image, sampler;
    };

    std::shared_ptr<const Material> convert(const MaterialEntry& entry, bool lit);
    bool add_map(const MapEntry& map, Material& material);

    Document& document_;
    const Buffers& buffers_;
    const Import& context_;
    List<Sampler> samplers_;
    List<TextureEntry> textures_;
    List<MaterialEntry> entries_;
    WantedTextures wanted_;
    std::map<std::pair<std::optional<int>, bool>, std::shared_ptr<const Material>> converted_;
};

}  // namespace tessera::gltf
