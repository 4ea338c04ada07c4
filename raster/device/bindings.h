#pragma once

#include <map>
#include <memory_resource>

#include <tessera/raster/command_list.h>

#include "raster/sampling/bound_image.h"

namespace tessera {

struct BoundConstants {
    std::span<const std::byte> vertex, fragment;
    Attachment depth{};  ///< The last that it was drawn with.
    bool samples_depth = false;
};

/// Turns a list's constants into the structs that shaders run on, with views in place of the resources' handles.
/// They live as long as this object.
class Bindings {
public:
    explicit Bindings(const CommandList& list) : list_(list) {}

    const BoundConstants& for_draw(Handle<Constants> constants, const Attachment& depth);
    std::span<const std::byte> for_kernel(Handle<Constants> constants) { return bind(constants, false); }

private:
    /// Only with `derivatives` does plain sampling choose its mip level by the neighbouring lanes.
    std::span<const std::byte> bind(Handle<Constants> constants, bool derivatives);
    const void* view_of(Handle<Constants> constants, const PropertyInfo& property, bool derivatives);

    const CommandList& list_;
    std::pmr::monotonic_buffer_resource memory_;
    std::map<std::tuple<uint32_t, PropertyType, bool>, BoundImage> images_;
    std::map<uint32_t, BufferView> buffers_;

    std::unordered_map<uint32_t, BoundConstants> of_draws_;  ///< By handle.
};

}  // namespace tessera
