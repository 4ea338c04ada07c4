// Linux may queue a new thread behind the one that made it, and leave it there for 20 ms while other cores are idle.
// That is much of a short run, so each of the program's workers takes one step towards a core of its own.
#pragma once

#include <functional>

namespace tessera::cli {

/// `with_threads`, whose workers start at once and leave this thread's core.
void with_placed_threads(int threads, const std::function<void()>& work);

/// Moves this thread if it is on that core. It does not stay pinned, and a refusal only costs time.
void leave_core(int core);

}  // namespace tessera::cli
