// The only file of the library that includes oneTBB.
#include "core/parallel/parallel.h"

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
    std::mutex failure_mutex;
    std::exception_ptr failure;
    std::atomic<size_t> failed_index = count, next_index = 0;
    const auto run = [&](size_t first, size_t end, int worker) {
        const DefaultFloatEnvironment environment;
        for (size_t turn = first; turn < end; ++turn) {
            const size_t index = order == TaskOrder::ascending ? next_index++ : turn;
            try {
                if (index < failed_index) task(index, worker);
            } catch (...) {
                const std::scoped_lock lock(failure_mutex);
                if (index < failed_index) {
                    failed_index = index;
                    failure = std::current_exception();
                }
            }
        }
    };

    if (count > 1 && worker_count() > 1) {
        // Isolated, a task that waits for a loop of its own takes up no other meanwhile, which would share its worker.
        const auto isolated = [&](const tbb::blocked_range<size_t>& range) {
            observe(&next_index);
            tbb::this_task_arena::isolate(
                [&] { run(range.begin(), range.end(), tbb::this_task_arena::current_thread_index()); });
            announce(&failure);
        };
        // In the caller's group, the loop would stop short and say nothing once that group is cancelled.
        tbb::task_group_context own_group(tbb::task_group_context::isolated);
        announce(&next_index);
        // Tasks differ much in cost, so the range is halved down to single ones. A thread works through its own half
        // in order, and an idle one takes the largest that is left.
        tbb::parallel_for(tbb::blocked_range<size_t>(0, count), isolated, tbb::simple_partitioner(), own_group);
        observe(&failure);
    } else {
        run(0, count, 0);
    }
    if (failure) std::rethrow_exception(failure);
}

}  // namespace tessera
