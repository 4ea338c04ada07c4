#include "pipeline/frame/portions.h"

#include <fmt/core.h>

#include "pipeline/lowering/draw_recorder.h"

namespace tessera {
namespace {

uint32_t instance_count_of(const Instances& instances) {
    if (instances.buffer && !instances.transforms.empty())
        throw Error("instances take their transforms from a list or from a buffer, not from both");
    const bool has_matrices = instances.buffer || !instances.transforms.empty();
    const size_t matrices =
        instances.buffer ? instances.buffer->bytes().size() / sizeof(Mat4f) : instances.transforms.size();
    if (has_matrices && instances.count.value_or(0) > matrices)
        throw Error(fmt::format("there are {} matrices, too few for {} instances", matrices, *instances.count));
    return instances.count.value_or(static_cast<uint32_t>(matrices));
}

/// All that an object's portions have in common.
Portion common_portion(const PlacedObject& whole, MemoryBudget& budget) {
    const Object& object = *whole.object;
    Portion portion{.bounds = object.bounds ? *object.bounds : known_bounds(object, whole.mesh),
                    .topology = whole.mesh != nullptr ? whole.mesh->data().topology : object.procedural->topology,
                    .range = {whole.mesh != nullptr ? whole.mesh->element_count() : object.procedural->vertex_count},
                    .has_known_shape = whole.mesh != nullptr};
    if (const Instances* instances = object.instances.get()) {
        portion.range.instance_count = instance_count_of(*instances);
        portion.has_known_shape = portion.has_known_shape && !instances->transforms.empty() && !instances->arguments;
        budget.charge(instances->transforms.size() * sizeof(Mat4f));
        portion.transforms =
            instances->transforms.empty() ? instances->buffer : std::make_shared<Buffer>(instances->transforms);
    }
    return portion;
}

}  // namespace

Bounds known_bounds(const Object& object, const Mesh* mesh) {
    const Bounds one = mesh != nullptr ? mesh->bounds() : Bounds{Vec3f(0), Vec3f(0)};
    if (!object.instances || object.instances->transforms.empty()) return one;
    Bounds all;
    for (const Mat4f& transform : object.instances->transforms) {
        for (int corner = 0; corner < 8; ++corner) all.add(transform_point(transform, one.corner(corner)));
    }
    return all;
}

void add_portions(PlacedObject whole, MemoryBudget& budget, std::vector<PlacedObject>& placed) {
    const Object& object = *whole.object;
    if (whole.mesh != nullptr && object.materials.empty() && !object.instances && !object.bounds)
        return placed.push_back(std::move(whole));

    Portion portion = common_portion(whole, budget);
    const size_t submeshes = whole.mesh != nullptr ? submesh_count(*whole.mesh) : 1;
    for (size_t i = 0; i < object.all_materials().size(); ++i) {
        portion.material = object.all_materials()[i];
        portion.submesh = std::min(i, submeshes - 1);
        portion.is_repeat = i >= submeshes;
        if (whole.mesh != nullptr && !object.materials.empty())
            portion.range = range_of_submesh(*whole.mesh, portion.submesh, portion.range.instance_count);
        placed.emplace_back(whole).set_portion(portion);
    }
}

}  // namespace tessera
