#include "thread_placement.h"

#include <thread>
#include <utility>

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_scheduler_observer.h>
#include <sched.h>

#include <tessera/core/threads.h>

namespace tessera::cli {

void leave_core(int core) {
    cpu_set_t allowed;
    if (sched_getcpu() != core || sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
    cpu_set_t others = allowed;
    CPU_CLR(core, &others);
    if (sched_setaffinity(0, sizeof others, &others) == 0) sched_setaffinity(0, sizeof allowed, &allowed);
}

namespace {

/// Starts the workers of the current arena. While it lives, each leaves its maker's core when it first arrives.
class ThreadPlacement final : tbb::task_scheduler_observer {
public:
    ThreadPlacement() {
        observe(true);
        // A worker that is queued behind this thread can leave only once it gets a turn.
        tbb::parallel_for(0, tbb::this_task_arena::max_concurrency(), [](int) { std::this_thread::yield(); });
    }
    ~ThreadPlacement() override { observe(false); }
    ThreadPlacement(const ThreadPlacement&) = delete;
    ThreadPlacement& operator=(const ThreadPlacement&) = delete;

private:
    void on_scheduler_entry(bool is_worker) override {
        thread_local bool has_arrived = false;
        if (is_worker && !std::exchange(has_arrived, true)) leave_core(makers_core_);
    }

    int makers_core_ = sched_getcpu();
};

}  // namespace

void with_placed_threads(int threads, const std::function<void()>& work) {
    with_threads(threads, [&] {
        const ThreadPlacement placement;
        work();
    });
}

}  // namespace tessera::cli
