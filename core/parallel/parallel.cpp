// The only file that includes oneTBB.
#include "core/parallel/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

#include <fmt/core.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <tessera/core/error.h>
#include <tessera/core/threads.h>

#include "core/parallel/float_environment.h"
#include "core/parallel/task_shares.h"
#include "core/parallel/thread_placement.h"

namespace tessera {

namespace {

#ifdef TESSERA_THREAD_SANITIZER
extern "C" void __tsan_release(void* key);
extern "C" void __tsan_acquire(void* key);
void announce(void* key) { __tsan_release(key); }
void observe(void* key) { __tsan_acquire(key); }
#else
/// What a thread did before it announced a key happens before what another does once it has observed it.
void announce(void* /*key*/) {}
void observe(void* /*key*/) {}
#endif

}  // namespace

void run_together(const std::function<void()>& first, const std::function<void()>& second) {
    parallel_for(2, [&](size_t index, int) { index == 0 ? first() : second(); });
}

void with_threads(int threads, const std::function<void()>& work) {
    if (threads < 0 || threads > max_threads) throw Error(fmt::format("the threads must number 1 to {}", max_threads));
    if (threads == 0) return work();
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, static_cast<size_t>(threads));
    tbb::task_arena(threads).execute(work);
}

int worker_count() { return tbb::this_task_arena::max_concurrency(); }

void parallel_for(size_t count, const std::function<void(size_t, int)>& task, TaskOrder order) {
    if (count == 0) return;

    const int workers = static_cast<int>(std::min(count, static_cast<size_t>(worker_count())));
    TaskShares shares(count, order == TaskOrder::by_runs ? workers : 1);
    std::mutex failure_mutex;
    std::exception_ptr failure;
    std::atomic<size_t> failed_index = count;

    const auto work = [&](int worker) {
        const DefaultFloatEnvironment environment;
        while (const std::optional<size_t> index = shares.take(worker)) {
            try {
                if (*index < failed_index) task(*index, worker);
            } catch (...) {
                const std::scoped_lock lock(failure_mutex);
                if (*index < failed_index) {
                    failed_index = *index;
                    failure = std::current_exception();
                }
            }
        }
    };

    if (workers > 1) {
        const ThreadPlacement placement;
        // Isolated, a task that waits for a loop of its own does not take up another long task meanwhile.
        const auto isolated = [&](int worker) {
            observe(&shares);
            placement.settle();
            tbb::this_task_arena::isolate([&] { work(worker); });
            announce(&failure);
        };
        announce(&shares);
        tbb::parallel_for(0, workers, isolated, tbb::simple_partitioner());
        observe(&failure);
    } else {
        work(0);
    }
    if (failure) std::rethrow_exception(failure);
}

}  // namespace tessera
