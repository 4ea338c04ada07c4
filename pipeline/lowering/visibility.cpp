#include "pipeline/lowering/visibility.h"

#include <algorithm>
#include <cmath>

#include "core/parallel/parallel.h"

namespace tessera {

void PlacedObject::set_portion(const Portion& own) {
    portion = std::make_shared<const Portion>(own);
    material = own.material.get();
    needs_own_draw = true;
    may_leave_bounds = !object->bounds && (material->shader->moves_vertices || !own.has_known_shape);
    keeps_to_bounds = object->frustum_culling && !may_leave_bounds;
}

bool may_be_seen(const Bounds& bounds, const Mat4f& object_to_clip) {
    unsigned outside_for_all = ~0U;
    for (int corner = 0; corner < 8; ++corner) {
        const auto [x, y, z, w] = object_to_clip * Vec4f{bounds.corner(corner), 1};
        // The slack keeps this rounding from culling what the vertex shader's rounding would show.
        const float slack = std::abs(w) * 1e-3f, edge = w + slack;
        const bool outside[] = {x<-edge, x> edge, y<-edge, y> edge, z<-slack, z> edge};
        unsigned planes = 0;
        for (const bool beyond : outside) planes = planes << 1 | (beyond ? 1 : 0);
        outside_for_all &= planes;
    }
    return outside_for_all == 0;
}

std::vector<const PlacedObject*> visible_objects(std::span<const PlacedObject* const> objects, const CameraView& view,
                                                 uint32_t layers) {
    struct Entry {
        int queue;
        float order;
        const PlacedObject* placed;  ///< Null if it is not seen.
    };
    const Mat4f view_projection = view.projection * view.view;
    const auto entry_of = [&](const PlacedObject& placed) -> Entry {
        const Bounds& bounds = placed.bounds();
        if ((layers >> placed.layer & 1) == 0) return {};
        if (placed.keeps_to_bounds && !may_be_seen(bounds, view_projection * placed.to_world)) return {};

        const Vec3f center = transform_point(view.view, transform_point(placed.to_world, bounds.center()));
        const float distance = view.orthographic ? -center.z : dot(center, center);
        const int queue = placed.material->effective_queue();
        if (std::isnan(distance)) return {queue, 0, &placed};
        return {queue, queue <= queue::last_opaque ? distance : -distance, &placed};
    };
    std::vector<Entry> entries(objects.size());
    parallel_ranges(objects.size(), objects_per_task, [&](size_t first, size_t end) {
        for (size_t i = first; i < end; ++i) entries[i] = entry_of(*objects[i]);
    });
    std::erase_if(entries, [](const Entry& entry) { return entry.placed == nullptr; });
    parallel_stable_sort(entries, [](const Entry& a, const Entry& b) {
        return a.queue != b.queue ? a.queue < b.queue : a.order < b.order;
    });

    std::vector<const PlacedObject*> visible(entries.size());
    std::ranges::transform(entries, visible.begin(), &Entry::placed);
    return visible;
}

}  // namespace tessera
