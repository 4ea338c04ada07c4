#pragma once

#include "scenes/models/gltf/material_keys.h"
#include "scenes/models/gltf/pointers.h"
#include "scenes/models/gltf/textures.h"

namespace tessera::gltf {

/// One of a material's textures.
struct MapEntry {
    const MapKey* key;
    int texture, uv_set;
    TextureBinding placed;  ///< With its tiling, offset and rotation.
};

struct MaterialEntry {
    enum class AlphaMode : uint8_t { opaque, mask, blend };

    PropertyValues values{};  ///< For `pbr_glass`, which has the properties of all the others.
    std::vector<MapEntry> maps{};
    bool unlit = false, double_sided = false, is_specular_glossiness = false;
    bool emits = false, has_layers = false, transmits = false;  ///< Now, or in some animation.
    float emission_scale = 1;                                   ///< What `emission` has taken in of its strength.
    AlphaMode alpha_mode = AlphaMode::opaque;

    bool follows(Workflow workflow) const;
};

/// A file's materials, each with the cheapest shader that draws all of it.
class Materials {
public:
    Materials(Document& document, const Buffers& buffers, const AnimatedPointers& animated, const Import& context);

    /// No index gives glTF's default material. Without `lit` it is the unlit form of the material.
    std::shared_ptr<const Material> get(std::optional<int> index, bool lit);
    /// The two sets of uvs that its maps read, as a mesh's first and second.
    Vec2i uv_sets_of(std::optional<int> index) const;
    /// Gives their images to the materials that were asked for, and says how they grab, given all the parts.
    void finish(std::span<const Object> objects);

    const MaterialEntry& operator[](int index) const { return entries_[index]; }
    /// Those that were asked for: at most a lit and an unlit one.
    std::vector<const Material*> forms_of(int index) const;

private:
    std::shared_ptr<Material> convert(const MaterialEntry& entry, bool lit);

    const Import& context_;
    Textures textures_;
    List<MaterialEntry> entries_;
    std::map<std::pair<std::optional<int>, bool>, std::shared_ptr<Material>> converted_;
};

/// What a shader calls the property of `pbr_glass`, or nothing if it has no use for it.
std::optional<std::string> own_name_of(const std::string& property, const Shader& shader);

}  // namespace tessera::gltf
