#include "raster/device/compute.h"

#include <algorithm>

#include <tessera/raster/workgroup.h>

#include "core/parallel/parallel.h"
#include "core/simd/lanes.h"

namespace tessera {
namespace {

/// The place of the cell with this number in a grid, where x runs fastest.
Vec3i cell_of(size_t number, Vec3i grid) {
    return {static_cast<int>(number % grid.x), static_cast<int>(number / grid.x % grid.y),
            static_cast<int>(number / grid.x / grid.y)};
}

/// For a kernel whose groups share nothing, and so only set the size of the grid.
void run_rows(StageCall& call, Vec3i size, Vec3i batches, size_t first, size_t end) {
    for (size_t batch = first; batch < end; ++batch) {
        const auto [column, y, z] = cell_of(batch, batches);
        const Int x = lane_index() + column * lane_count;
        Invocation invocation{{x, y, z}, x + (z * size.y + y) * size.x, x < size.x};
        call.run(sign_bits(invocation.exists), &invocation);
    }
}

void run_groups(StageCall& call, Vec3i group_size, Vec3i groups, size_t first, size_t end) {
    const int count = group_size.x * group_size.y * group_size.z;
    std::vector<GroupInvocation> batches((count + lane_count - 1) / lane_count);
    for (int start = 0; GroupInvocation & batch : batches) {
        const Int index = lane_index() + std::exchange(start, start + lane_count);
        batch.exists = index < count;
        batch.index_in_group = select(batch.exists, index, -1);
        batch.id_in_group = {index % group_size.x, index / group_size.x % group_size.y,
                             index / (group_size.x * group_size.y)};
    }
    const Vec3i size = groups * group_size;
    for (size_t number = first; number < end; ++number) {
        Workgroup group{cell_of(number, groups), batches};
        for (GroupInvocation& batch : batches) {
            batch.id = batch.id_in_group + group.id * group_size;
            batch.index = select(batch.exists, (batch.id.z * size.y + batch.id.y) * size.x + batch.id.x, -1);
        }
        call.run(all_lanes, &group);
    }
}

}  // namespace

uint64_t dispatch_kernel(const Program& program, const StageBindings& bindings, Vec3i groups, bool in_order) {
    const bool by_groups = program.interface.takes_whole_groups;
    const Vec3i group_size = program.interface.group_size, size = groups * group_size;
    const Vec3i calls = by_groups ? groups : Vec3i{(size.x + lane_count - 1) / lane_count, size.y, size.z};
    const size_t count = static_cast<size_t>(calls.x) * calls.y * calls.z;
    // A small grid may run a long kernel, so it too is cut into enough tasks for many cores.
    constexpr size_t enough_tasks = 256, most_calls_per_task = 128;
    const size_t calls_per_task =
        in_order ? std::max<size_t>(count, 1) : std::clamp<size_t>(count / enough_tasks, 1, most_calls_per_task);

    parallel_ranges(count, calls_per_task, [&](size_t first, size_t end) {
        StageMemory memory;
        StageCall call(program, program.compute, bindings, {.groups = groups}, memory);
        by_groups ? run_groups(call, group_size, groups, first, end) : run_rows(call, size, calls, first, end);
    });
    return static_cast<uint64_t>(size.x) * size.y * size.z;
}

}  // namespace tessera
