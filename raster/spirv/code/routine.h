// Wide code as the back ends take it: every value has its place, and every jump its target.
#pragma once

#include "raster/spirv/code/wide_code.h"

namespace tessera::spirv {

struct Location {
    Area area = Area::frame;
    uint32_t index = 0;
};

struct Step {
    Op op{};
    uint8_t operand_count = 0;
    uint8_t last_uses = 0;  ///< A bit for each operand whose value is not needed afterwards.
    uint16_t region = 0;
    /// As in the operation. For `skip_begin` and `loop_end` it is the step to jump to.
    uint32_t immediate = 0;
    Location result{};
    std::array<Location, 3> operands{};
};

struct Routine {
    std::vector<uint32_t> constants;  ///< The first words of the uniform area.
    std::vector<Step> for_each_draw;  ///< These fill in the rest of it.
    std::vector<Step> for_each_batch;
    uint32_t uniform_words = 0, frame_words = exchange::count;

    std::vector<Call> calls;
    std::vector<uint32_t> tables;
    std::vector<Place> places;
    uint32_t shared_bytes = 0, own_bytes = 0;
    std::shared_ptr<Observer> observer;
};

/// Values that are never needed at the same time share a place in the frame, which keeps it in the cache.
Routine routine_of(const WideCode& code);

}  // namespace tessera::spirv
