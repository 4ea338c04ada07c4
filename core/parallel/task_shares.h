#pragma once

#include <mutex>
#include <optional>
#include <utility>
#include <vector>

namespace tessera {

/// Hands out the indices of a parallel loop. Neighbouring tasks read much the same memory, so each worker goes through
/// a run of its own. Tasks differ much in cost, so one that runs out takes over the far half of another's.
class TaskShares {
public:
    /// There is a run for each worker, or else one for all.
    TaskShares(size_t count, size_t runs) : shares_(runs) {
        for (size_t i = 0; i < runs; ++i) shares_[i].run = {count * i / runs, count * (i + 1) / runs};
    }

    /// None once every index has been handed out, or is in a run that another worker has taken over.
    std::optional<size_t> take(size_t worker) {
        Share& own = shares_[worker % shares_.size()];
        if (const std::scoped_lock lock(own.mutex); !own.run.empty()) return own.run.next++;
        for (size_t step = 1; step < shares_.size(); ++step) {
            const Run taken = shares_[(worker + step) % shares_.size()].give_up_half();
            if (taken.empty()) continue;
            const std::scoped_lock lock(own.mutex);
            own.run = taken;
            return own.run.next++;
        }
        return std::nullopt;
    }

private:
    struct Run {
        size_t next = 0, end = 0;

        bool empty() const { return next == end; }
    };

    struct alignas(64) Share {
        std::mutex mutex;
        Run run;

        Run give_up_half() {
            const std::scoped_lock lock(mutex);
            const size_t middle = run.next + (run.end - run.next) / 2;
            return {middle, std::exchange(run.end, middle)};
        }
    };

    std::vector<Share> shares_;
};

}  // namespace tessera
