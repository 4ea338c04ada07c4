#pragma once

#include "scenes/models/gltf/materials.h"
#include "scenes/models/gltf/nodes.h"

namespace tessera::gltf {

/// What the entries of a file have become in its model.
struct ModelIndex {
    std::vector<NodeObjects> nodes{};
    std::multimap<int, size_t> lights{}, cameras{};
    int light_count = 0, camera_count = 0;  ///< In the file, shown or not.
};

/// The `count` numbers from `first` on, of rows that are `width` long.
struct Columns {
    size_t width, first, count;

    auto operator<=>(const Columns&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// One thing that a channel moves, and how its numbers turn into that thing's.
struct ChannelTarget {
    Columns columns;
    decltype(ModelAnimation::Channel::attach) attach;
    float scale = 1;
    Vec3f offset{};
};

/// Follows animations' pointers.
class ChannelTargets {
public:
    ChannelTargets(const Model& model, const ModelIndex& index, const Materials& materials);

    /// One pointer may move many things, such as all the parts of a mesh, or nothing that is shown. Throws if it names
    /// an entry that is not there. Where it cannot be followed, it tells `ignore` why.
    std::vector<ChannelTarget> of(std::string_view pointer, const WarningHandler& ignore) const;

private:
    using Targets = std::optional<std::vector<ChannelTarget>>;  ///< None for an unknown path.

    Targets of_node(int node, std::string_view path, const WarningHandler& ignore) const;
    Targets of_weights(const NodeObjects& node, std::optional<size_t> only) const;
    Targets of_material(int material, std::string_view path) const;
    Targets of_light(int light, std::string_view path) const;
    Targets of_camera(int camera, std::string_view path) const;

    const Model& model_;
    const ModelIndex& index_;
    const Materials& materials_;
    std::map<const Material*, std::shared_ptr<std::vector<size_t>>> objects_by_material_;
};

}  // namespace tessera::gltf
