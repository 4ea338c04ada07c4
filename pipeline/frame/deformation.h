#pragma once

#include <mutex>

#include "core/support/memory_budget.h"
#include "pipeline/lowering/visibility.h"

namespace tessera {

/// Morphs and skins the meshes of one frame, and charges them to its budget. Objects, cameras and motion vectors that
/// need a mesh in the same pose share one copy. Threads may share it.
class DeformedMeshes {
public:
    explicit DeformedMeshes(MemoryBudget& budget) : budget_(budget) {}

    /// An object with a mesh, as it stands at a time: morphed, skinned and placed. `world` holds the scene's matrices
    /// at that time. Throws if its deformation does not fit its mesh or its skin.
    PlacedObject place(const Object& object, size_t index, const Mat4f& to_world, std::span<const Mat4f> world,
                       double time);

private:
    /// The bits of the morph weights and of the joints' matrices.
    using Pose = std::pair<std::vector<uint32_t>, std::vector<uint32_t>>;
    /// It holds what it points to, so that no address is used again for another.
    using Key = std::tuple<std::shared_ptr<const Mesh>, std::shared_ptr<const Deformation>, Pose>;

    std::shared_ptr<const Mesh> posed(const Object& object, std::span<const float> weights,
                                      std::span<const Mat4f> joints);

    MemoryBudget& budget_;
    std::mutex mutex_;
    std::map<Key, std::shared_ptr<const Mesh>> meshes_;
};

/// DeformedMeshes::place for one object outside any frame, whose mesh the caller will soon drop.
inline PlacedObject place_mesh(const Object& object, size_t index, const Mat4f& to_world, std::span<const Mat4f> world,
                               double time) {
    MemoryBudget unlimited;
    return DeformedMeshes(unlimited).place(object, index, to_world, world, time);
}

}  // namespace tessera
