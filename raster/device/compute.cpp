#include "raster/device/compute.h"

#include <algorithm>

#include <tessera/raster/shader_resources.h>

#include "core/parallel/parallel.h"
#include "core/simd/lanes.h"

namespace tessera {

uint64_t dispatch_kernel(const ProgramCode& code, const void* constants, Vec3i groups) {
    const Vec3i size = groups * code.group_size;
    const size_t batches_per_row = (size.x + lane_count - 1) / lane_count;
    const size_t batches = batches_per_row * size.y * size.z;
    // A small grid may run a long kernel, so it too is cut into enough tasks for many cores.
    constexpr size_t enough_tasks = 256, most_batches_per_task = 128;
    const size_t batches_per_task = std::clamp<size_t>(batches / enough_tasks, 1, most_batches_per_task);

    parallel_ranges(batches, batches_per_task, [&](size_t first, size_t end) {
        for (size_t batch = first; batch < end; ++batch) {
            const auto row = static_cast<int>(batch / batches_per_row);
            const Int x = lane_index() + batch % batches_per_row * lane_count;
            const Invocation invocation{{x, row % size.y, row / size.y}, x + row * size.x, x < size.x};
            code.kernel(constants, &invocation);
        }
    });
    return static_cast<uint64_t>(size.x) * size.y * size.z;
}

}  // namespace tessera
