#pragma once

#include <tessera/raster/spirv.h>

#include "raster/spirv/code/routine.h"

namespace tessera::spirv {

/// What a stage must know of one of its program's resource slots.
struct SlotMemory {
    bool is_buffer = false;
    /// For a uniform block: the part of the uniforms that stands in for it while it has no buffer.
    uint32_t offset = 0, size = 0;
};

struct StageShape {
    std::vector<SlotMemory> slots;
    uint32_t uniform_bytes = 0;
    /// For a kernel that takes whole workgroups, their size. Otherwise 0.
    int invocations_per_group = 0;
    /// For a control stage. Each of them is a batch, whose lanes are 16 patches. Otherwise 0.
    int invocations_per_patch = 0;
};

/// Makes a routine into a stage that the device can call.
Stage stage_of(Routine routine, StageShape shape, BackEnd back_end);

}  // namespace tessera::spirv
