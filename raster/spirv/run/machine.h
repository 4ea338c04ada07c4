#pragma once

#include "raster/spirv/code/routine.h"

namespace tessera::spirv {

/// The bytes of a wide word.
inline constexpr size_t word_bytes = 64;

struct Region {
    std::byte* bytes = nullptr;
    int32_t size = 0;

    /// A word at `address + offset` lies inside if the address is below this.
    uint32_t end_for(uint32_t offset) const {
        return static_cast<uint32_t>(std::max<int64_t>(int64_t{size} - 3 - offset, 0));
    }
};

class CallObserver;

/// All that either back end can reach while it runs a batch.
struct Machine {
    static constexpr uint32_t no_failure = UINT32_MAX;

    std::array<std::byte*, area_count> areas{};
    Region* regions = nullptr;
    const void* const* resources = nullptr;
    const Call* calls = nullptr;
    uint32_t failure = no_failure;  ///< The place of a loop that did not end.
    CallObserver* observer = nullptr;
};

/// A back end runs a batch from a step up to the next barrier, and returns the step after that, or else this.
inline constexpr uint32_t finished = UINT32_MAX;

}  // namespace tessera::spirv
