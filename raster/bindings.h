#pragma once

#include <map>
#include <memory_resource>

#include <tessera/raster/command_list.h>

#include "raster/bound_image.h"

namespace tessera {

/// Turns a list's constants into the structs that shaders run on, with views in place of the resources' handles.
/// They live as long as this object.
class Bindings {
public:
    explicit Bindings(const CommandList& list) : list_(list) {}

    /// Only with `derivatives` does plain sampling choose its mip level by the neighbouring lanes.
    std::span<const std::byte> bind(Handle<Constants> constants, bool derivatives);

private:
    const void* view_of(Handle<Constants> constants, const PropertyInfo& property, bool derivatives);

    const CommandList& list_;
    std::pmr::monotonic_buffer_resource memory_;
    std::map<std::tuple<uint32_t, PropertyType, bool>, BoundImage> images_;
    std::map<uint32_t, BufferView> buffers_;

    std::unordered_map<uint64_t, std::span<const std::byte>> bound_;  ///< By handle, and `derivatives`.
};

}  // namespace tessera
