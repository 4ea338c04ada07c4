#pragma once

#include <functional>

#include <tessera/core/export.h>

namespace tessera {

inline constexpr int max_threads = 1024;

/// Runs `work` with all of Tessera's parallel loops inside it on `threads` threads, even if there are fewer cores.
/// 0 means one for each core. Outside such a call Tessera works within the caller's oneTBB arena and limits.
/// No result depends on the number of threads.
TESSERA_API void with_threads(int threads, const std::function<void()>& work);

/// Runs both, at the same time if there are the threads for that. If both throw, the caller gets `first`'s exception.
TESSERA_API void run_together(const std::function<void()>& first, const std::function<void()>& second);

}  // namespace tessera
