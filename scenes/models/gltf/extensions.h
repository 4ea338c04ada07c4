// The glTF extensions that hang something on a node.
#pragma once

#include <tessera/pipeline/scene.h>

#include "scenes/models/gltf/document.h"

namespace tessera {

/// KHR_lights_punctual: the node's light, in the node's own space, if it has one.
std::optional<Light> light_of(const GltfDocument& document, const tinygltf::Node& node);

/// EXT_mesh_gpu_instancing: where its mesh is drawn, in the node's own space. Without it, that is once, where it is.
std::vector<Transform> instances_of(const GltfDocument& document, const tinygltf::Node& node);

}  // namespace tessera
