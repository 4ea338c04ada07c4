#include "scenes/models/gltf/far_nodes.h"

#include <tessera/core/intrinsics.h>

namespace tessera::gltf {
namespace {

using Mat3d = Matrix<double, 3>;

struct ExactTransform {
    Mat3d axes;
    Vec3d position;

    ExactTransform(const Mat4f& matrix, const Vec3d& exact_position)
        : axes{{matrix.column[0].xyz(), matrix.column[1].xyz(), matrix.column[2].xyz()}}, position(exact_position) {}

    Vec3d of(const Vec3d& point) const { return axes * point + position; }

    ExactTransform within(ExactTransform parent) const {
        parent.position = parent.of(position);
        parent.axes = parent.axes * axes;
        return parent;
    }
};

ExactBounds exact_bounds(std::span<const Object> objects, std::span<const ExactTransform> world) {
    ExactBounds bounds;
    for (size_t index = 0; index < objects.size(); ++index) {
        const Object& object = objects[index];
        for (int corner = 0; object.mesh && !object.mesh->bounds().empty() && corner < 8; ++corner) {
            const Vec3f point = object.mesh->bounds().corner(corner);
            // Any one joint tells roughly where a skinned mesh is.
            bounds.add(object.skin.empty() ? world[index].of(point)
                                           : world[object.skin[0].object].of(
                                                 transform_point(object.skin[0].inverse_bind_matrix, point)));
        }
    }
    return bounds;
}

void set_position(Object& object, const Vec3f& position) {
    object.position = position;
    if (object.matrix) object.matrix->column[3] = {position, 1};
}

}  // namespace

std::vector<Vec3d> bring_near(Model& model, std::span<const ExactPlace> places) {
    const std::span objects = model.objects;
    std::vector<ExactTransform> local, world;
    for (size_t index = 0; index < objects.size(); ++index) {
        const ExactTransform& own = local.emplace_back(objects[index].local_matrix(0), places[index].position);
        world.push_back(objects[index].parent ? own.within(world[*objects[index].parent]) : own);
    }
    std::vector<Vec3d> shifts(objects.size());
    const ExactBounds bounds = exact_bounds(objects, world);
    const std::optional<Vec3d> origin = bounds.far_origin();
    if (!origin) return shifts;

    // The shift must meet the large numbers while both are doubles. So a group that is not itself near the model hands
    // it on to its children.
    std::vector<Vec3d> handed_on(objects.size());
    for (size_t index = 0; index < objects.size(); ++index) {
        const Vec3d shift = objects[index].parent ? handed_on[*objects[index].parent] : -*origin;
        if (shift == Vec3d()) continue;
        const Vec3d moved = local[index].position + shift;
        const bool hands_on = places[index].is_only_a_group && std::isnormal(determinant(local[index].axes)) &&
                              length(world[index].position - *origin) > 16 * bounds.size();
        if (hands_on) handed_on[index] = inverse(local[index].axes) * moved;
        shifts[index] = hands_on ? -local[index].position : shift;
        set_position(objects[index], hands_on ? Vec3d() : moved);
    }
    hang_from(model, *origin);
    return shifts;
}

}  // namespace tessera::gltf
