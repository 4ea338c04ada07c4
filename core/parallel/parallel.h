#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <vector>

namespace tessera {

/// How many workers `parallel_for` would use if it were called here.
int worker_count();

enum class TaskOrder {
    by_runs,    ///< Each worker takes neighbouring indices, which suits the caches.
    ascending,  ///< For results that are handed on in order.
};

/// Calls `task(index, worker)` for each index below `count`, on several threads and in the default float environment.
/// `worker` is below `worker_count()`, and no two tasks with the same one run at once: it picks scratch memory.
/// If tasks throw, the exception of the lowest index reaches the caller, so that errors do not depend on timing.
void parallel_for(size_t count, const std::function<void(size_t index, int worker)>& task,
                  TaskOrder order = TaskOrder::by_runs);

/// The same or, `in_order`, a plain loop on the calling thread.
inline void parallel_unless(bool in_order, size_t count, const std::function<void(size_t index, int worker)>& task) {
    if (!in_order) return parallel_for(count, task);
    for (size_t index = 0; index < count; ++index) task(index, 0);
}

/// The same for work too light for a task each: `task(first, end)` gets `per_task` indices at a time.
inline void parallel_ranges(size_t count, size_t per_task, const std::function<void(size_t first, size_t end)>& task) {
    parallel_for((count + per_task - 1) / per_task,
                 [&](size_t index, int) { task(index * per_task, std::min(count, (index + 1) * per_task)); });
}

/// The same for an image's rows: `task(layer, top, bottom)` gets a band of one layer at a time. `top` is even.
inline void parallel_bands(int layers, int height, const std::function<void(int layer, int top, int bottom)>& task) {
    constexpr int rows_per_task = 16;
    const int bands = (height + rows_per_task - 1) / rows_per_task;
    parallel_for(static_cast<size_t>(bands) * layers, [&](size_t index, int) {
        const int top = static_cast<int>(index) % bands * rows_per_task;
        task(static_cast<int>(index) / bands, top, std::min(height, top + rows_per_task));
    });
}

/// Sorts runs, and then merges them in pairs.
template <class T, class Less>
void parallel_stable_sort(std::vector<T>& values, Less less) {
    constexpr size_t shortest_run = 512;
    T* const data = values.data();
    parallel_ranges(values.size(), shortest_run,
                    [&](size_t first, size_t end) { std::stable_sort(data + first, data + end, less); });
    for (size_t run = shortest_run; run < values.size(); run *= 2) {
        parallel_ranges(values.size(), 2 * run, [&](size_t first, size_t end) {
            std::inplace_merge(data + first, data + std::min(first + run, end), data + end, less);
        });
    }
}

}  // namespace tessera
