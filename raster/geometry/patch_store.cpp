#include "raster/geometry/patch_store.h"

#include "core/parallel/parallel.h"
#include "raster/geometry/tessellator.h"

namespace tessera {
namespace {

constexpr size_t most_stored_patches = size_t{1} << 16, most_stored_floats = size_t{1} << 20;
constexpr size_t patches_per_task = 256;
static_assert(most_stored_floats >= max_patch_numbers);

}  // namespace

void PatchStore::refill(const PassDraws& pass, uint32_t draw, uint32_t first) {
    const std::span<const PreparedDraw> draws = pass.draws;
    const std::vector<uint32_t>& counts = pass.primitive_counts;
    struct Task {
        Segment segment;
        size_t first_patch, first_float;
    };
    std::vector<Task> tasks;
    size_t patches = 0, floats = 0;
    while (draw < draws.size()) {
        if (first == counts[draw] || !draws[draw].interface().tessellation) {
            ++draw;
            first = 0;
            continue;
        }
        const size_t size = record_size(draws[draw].interface().tessellation->patch_numbers);
        const auto count =
            static_cast<uint32_t>(std::min({size_t{counts[draw] - first}, patches_per_task,
                                            most_stored_patches - patches, (most_stored_floats - floats) / size}));
        if (count == 0) break;
        tasks.push_back({{draw, first, count}, patches, floats});
        first += count;
        patches += count;
        floats += count * size;
    }

    patches_.clear();
    patches_.append(patches);
    records_.spare(floats);
    stages_.resize(worker_count());
    parallel_unless(pass.in_order, tasks.size(), [&](size_t index, int worker) {
        const auto& [segment, first_patch, first_float] = tasks[index];
        stages_[worker].run(draws[segment.draw], segment, &patches_[first_patch], &records_[first_float]);
    });
}

void PatchStore::check_amplification(const PreparedDraw& draw) {
    const uint64_t allowed = max_primitives_per_draw / draw.invocations() / draw.primitives_per_invocation();
    const auto count = static_cast<uint32_t>(draw.primitive_count());
    if (uint64_t{count} * most_primitives_per_patch <= allowed) return;

    PreparedDraw rehearsal = draw;
    rehearsal.is_rehearsal = true;
    uint64_t primitives = 0;
    for (uint32_t first = 0; first < count; first += patches_.size()) {
        refill({{&rehearsal, 1}, {count}}, 0, first);
        for (const ControlledPatch& patch : patches()) primitives += patch.primitive_count;
        if (primitives > allowed) throw too_many_primitives(*draw.program);
    }
}

}  // namespace tessera
