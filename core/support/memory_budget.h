#pragma once

#include <atomic>
#include <cstdint>
#include <string>

#include <tessera/core/error.h>

namespace tessera {

/// Counts what a scene will hold, so that too much is refused before it is allocated. Threads may share one.
class MemoryBudget {
public:
    explicit MemoryBudget(uint64_t limit = UINT64_MAX) : left_(limit) {}

    uint64_t left() const { return left_; }

    /// Throws if that much is not left.
    void charge(uint64_t bytes) {
        uint64_t left = left_;
        while (bytes <= left) {
            if (left_.compare_exchange_weak(left, left - bytes)) return;
        }
        const int shift = bytes >> 20 != 0 ? 20 : 0;
        const std::string unit = shift != 0 ? " MiB" : " bytes";
        throw Error({},
                    "this needs " + std::to_string(((bytes - 1) >> shift) + 1) + unit + ", but only " +
                        std::to_string(left >> shift) + unit + " are left of the memory limit",
                    Remedy::raise_memory_limit);
    }

private:
    std::atomic<uint64_t> left_;
};

}  // namespace tessera
