#pragma once

#include <map>
#include <memory_resource>

#include <tessera/raster/command_list.h>

#include "raster/sampling/bound_image.h"

namespace tessera {

/// A stage's uniforms, and its table of resources.
struct BoundStage {
    std::span<const std::byte> uniforms;
    const void* const* resources = nullptr;
};

struct BoundConstants {
    BoundStage vertex, fragment;
    bool writes_memory = false;
    Attachment depth{};  ///< The last that it was drawn with.
    int layers = 1;
    bool samples_depth = false;
};

/// Makes views of the resources that a list's constants name by handle. They live as long as this object.
class Bindings {
public:
    explicit Bindings(const CommandList& list) : list_(list) {}

    const BoundConstants& for_draw(Handle<Constants> constants, const command::SetTargets& targets);
    BoundStage for_kernel(Handle<Constants> constants) { return bind(constants, false); }

private:
    /// Only with `derivatives` does plain sampling choose its mip level by the neighbouring lanes.
    BoundStage bind(Handle<Constants> constants, bool derivatives);
    const void* view_of(Handle<Constants> constants, const ResourceSlot& slot, bool derivatives);

    const CommandList& list_;
    std::pmr::monotonic_buffer_resource memory_;
    /// By the texture's handle, the sampler's, the type and `derivatives`.
    std::map<std::tuple<uint32_t, uint32_t, PropertyType, bool>, BoundImage> images_;
    std::map<uint32_t, BufferView> buffers_;

    std::unordered_map<uint32_t, BoundConstants> of_draws_;  ///< By handle.
};

}  // namespace tessera
