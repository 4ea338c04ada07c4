#pragma once

#include <tessera/scenes/model.h>

#include "scenes/models/gltf/document.h"

namespace tessera {

/// A glTF file's materials, as `pbr` and `unlit` ones.
class GltfMaterials {
public:
    /// Decodes the images that the meshes' materials use, in parallel.
    GltfMaterials(const GltfDocument& document, const Registry& registry, ColorSpace space);

    /// An index of -1 gives glTF's default material. Without `lit` it is the unlit form of the material.
    std::shared_ptr<const Material> get(int index, bool lit);

private:
    /// One of a material's five textures.
    struct Map;
    std::vector<Map> maps_of(const tinygltf::Material& material, bool lit) const;

    std::pair<int, bool> image_key(const Map& map) const;
    TextureBinding binding_of(const Map& map) const;
    Material convert(const tinygltf::Material& source, bool lit) const;

    const GltfDocument& document_;
    const Registry& registry_;
    ColorSpace space_;
    std::map<std::pair<int, bool>, std::shared_ptr<Image>> images_;  ///< By index, and whether it is sRGB.
    std::map<std::pair<int, bool>, std::shared_ptr<const Material>> materials_;
};

}  // namespace tessera
