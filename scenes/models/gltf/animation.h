// What moves in a glTF file: animations and skins.
#pragma once

#include <tessera/scenes/model.h>

#include "scenes/models/gltf/channel_targets.h"

namespace tessera::gltf {

/// A node's objects, by its index. Throws if there is no such node.
using ObjectsOfNode = std::function<const NodeObjects&(int node)>;

struct SkinEntry {
    std::vector<int> joints;
    std::optional<int> inverse_bind_matrices;
};

SkinEntry read_skin(const Node& skin);
std::vector<Joint> joints_of(const SkinEntry& skin, Accessors& accessors, const ObjectsOfNode& objects_of);

std::vector<ModelAnimation> read_animations(Document& document, Accessors& accessors, const ChannelTargets& targets,
                                            MemoryBudget& budget);

}  // namespace tessera::gltf
