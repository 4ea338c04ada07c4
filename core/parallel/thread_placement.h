// Linux may queue a new thread behind the one that made it, and leave it there for 20 ms while other cores are idle.
// That is much of a short run, so each thread takes one step towards a core of its own when it joins its first loop.
#pragma once

#include <thread>
#include <utility>

#include <sched.h>

namespace tessera {

/// Made by the thread that starts a parallel loop.
class ThreadPlacement {
public:
    /// Each thread calls it before its share of the loop. Nothing stays pinned, and a refusal only costs time.
    void settle() const {
        thread_local bool settled = false;
        if (std::exchange(settled, true)) return;
        if (std::this_thread::get_id() == starter_) return std::this_thread::yield();  // So that the others can leave.
        cpu_set_t allowed;
        if (sched_getcpu() != starters_core_ || sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
        cpu_set_t others = allowed;
        CPU_CLR(starters_core_, &others);
        if (sched_setaffinity(0, sizeof others, &others) == 0) sched_setaffinity(0, sizeof allowed, &allowed);
    }

private:
    std::thread::id starter_ = std::this_thread::get_id();
    int starters_core_ = sched_getcpu();
};

}  // namespace tessera
