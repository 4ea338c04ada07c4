#include "raster/device/conflicts.h"

namespace tessera {
namespace {

const void* resource_in(const CommandList& list, Handle<Constants> constants, const ResourceSlot& slot) {
    const PropertyInfo& property = list.program_of(constants).properties[slot.property];
    if (is_image(property.type)) return list[list.texture_of(constants, property)].image.get();
    const Handle<Buffer> buffer = list.buffer_of(constants, property);
    return buffer ? &list[buffer] : nullptr;
}

/// `grid` counts what different calls can have: the invocations or, for a kernel that takes whole groups, those.
bool keeps_calls_apart(Access access, Vec3i grid, const ProgramInterface& interface) {
    // In a longer row an index could wrap around, onto another invocation's element.
    const bool is_one_row = grid.y == 1 && grid.z == 1 &&
                            int64_t{grid.x} * (interface.takes_whole_groups ? interface.group_size.x : 1) <= 1 << 22;
    switch (access) {
        case Access::reads:
        case Access::accumulates:
        case Access::own_element: return true;
        case Access::own_pixel: return grid.z == 1;
        case Access::own_column: return is_one_row;
        case Access::own_group: return is_one_row && interface.takes_whole_groups;
        case Access::anywhere: break;
    }
    return false;
}

}  // namespace

bool may_conflict(const CommandList& list, const command::Dispatch& dispatch) {
    const ProgramInterface& interface = list.program_of(dispatch.constants).interface;
    const Vec3i grid = interface.takes_whole_groups ? dispatch.groups : dispatch.groups * interface.group_size;
    for (const ResourceSlot& slot : interface.resources) {
        if (!keeps_calls_apart(slot.access, grid, interface)) return true;
        // Validation has kept an output's own elements from every other property.
        if (slot.access == Access::reads || slot.access == Access::own_element) continue;
        for (const ResourceSlot& other : interface.resources) {
            if (&other != &slot &&
                resource_in(list, dispatch.constants, other) == resource_in(list, dispatch.constants, slot))
                return true;
        }
    }
    return false;
}

}  // namespace tessera
