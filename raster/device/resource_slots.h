#pragma once

#include <cstring>

#include <tessera/raster/command_list.h>

namespace tessera {

/// The textures and buffers of one draw after another. Most draws have the last one's, and then whatever was found out
/// about those still holds.
class ResourceSlots {
public:
    struct Slot {
        const PropertyInfo* property;
        uintptr_t handle;
    };

    /// Moves on to these constants. Returns whether their program, or any of their resources, is another.
    bool change_to(const CommandList& list, Handle<Constants> constants) {
        const Program& program = list.program_of(constants);
        bool changed = &program != program_;
        if (changed) {
            program_ = &program;
            slots_.clear();
            for (const ResourceSlot& slot : program.interface.resources)
                slots_.push_back({&program.properties[slot.property], 0});
        }
        const std::byte* bytes = list.bytes_of(constants).data();
        for (Slot& slot : slots_) {
            const uintptr_t before = slot.handle;
            std::memcpy(&slot.handle, bytes + slot.property->offset, sizeof slot.handle);
            changed = changed || slot.handle != before;
        }
        return changed;
    }

    void forget() { program_ = nullptr; }
    const std::vector<Slot>& slots() const { return slots_; }

private:
    const Program* program_ = nullptr;
    std::vector<Slot> slots_;
};

}  // namespace tessera
