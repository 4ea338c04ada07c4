// Nodes, and what hangs on one besides a mesh: a camera, a light and instances.
#pragma once

#include <tessera/pipeline/scene.h>

#include "scenes/models/far_origin.h"
#include "scenes/models/gltf/accessors.h"

namespace tessera::gltf {

struct NodeEntry {
    Object object{};  ///< With its name, and its place within its parent.
    std::vector<int> children{};
    std::optional<int> mesh{}, skin{}, camera{}, light{};
    std::vector<float> weights{};
    Attributes instances{};
    Vec3d exact_position{};
};

/// The objects that one node has become. It has none if it is not in the scene that is shown.
struct NodeObjects {
    std::optional<size_t> own{};
    size_t part_count = 0;  ///< Those of its mesh, which come right after it.
    Vec3f shift{};          ///< What has been added to its position, in a model that lay far off.
};

NodeEntry read_node(const Members& node);
Camera read_camera(const Members& source);
/// KHR_lights_punctual. The light is in its node's own space.
Light read_light(const Members& source);
/// A light without a range ends where it adds less than a quarter of the darkest step.
float endless_range(float intensity);

/// EXT_mesh_gpu_instancing: where its mesh is drawn, in the node's own space. Without it, that is once, where it is.
std::vector<Transform> instances_of(const NodeEntry& node, Accessors& accessors);

}  // namespace tessera::gltf
