// What moves in a glTF file: animations, skins and morph targets.
#pragma once

#include <tessera/scenes/model.h>

#include "scenes/models/gltf/document.h"

namespace tessera {

/// The objects that one node has become. It has none if it is not in the scene that is shown.
struct NodeObjects {
    std::optional<size_t> own{};
    size_t part_count = 0;  ///< Those of its mesh, which come right after it.
};

/// Null if the primitive has neither morph targets nor joints.
std::shared_ptr<const Deformation> deformation_of(const GltfDocument& document, const tinygltf::Primitive& primitive);

std::vector<Joint> joints_of(const GltfDocument& document, int skin, std::span<const NodeObjects> nodes);

ModelAnimation animation_of(const GltfDocument& document, const tinygltf::Animation& source,
                            std::span<const NodeObjects> nodes, std::span<const Object> objects);

}  // namespace tessera
