#include "scenes/json/framing.h"

#include <cmath>

#include <tessera/core/host_math.h>

#include "pipeline/frame/deformation.h"
#include "pipeline/frame/portions.h"

namespace tessera {
namespace {

/// The share of the image's width or height that the objects take.
constexpr float filled = 0.9f;

template <class Visit>
void for_each_vertex(const std::vector<Object>& objects, const Mat4f& to_view, Visit visit) {
    const std::vector<Mat4f> world = world_matrices(objects, 0);
    for (size_t index = 0; index < objects.size(); ++index) {
        if (objects[index].instances || objects[index].bounds) {
            const Bounds box = objects[index].bounds.value_or(known_bounds(objects[index], objects[index].mesh.get()));
            for (int corner = 0; corner < 8 && !box.empty(); ++corner)
                visit(transform_point(to_view * world[index], box.corner(corner)));
            continue;
        }
        if (!objects[index].mesh) continue;
        const PlacedObject placed =
            at_place(objects[index].place, [&] { return place_mesh(objects[index], index, world[index], world, 0); });
        const VertexStream& positions = placed.mesh->data().positions;
        const Mat4f matrix = to_view * placed.to_world;
        for (size_t vertex = 0; vertex < positions.size(); ++vertex) {
            const Vec3f point = transform_point(matrix, positions[vertex].xyz());
            if (std::isfinite(point.x + point.y + point.z)) visit(point);
        }
    }
}

}  // namespace

void frame_objects(Camera& camera, const std::vector<Object>& objects, Vec2f angles, float aspect) {
    const Quaternion rotation = euler_rotation({-angles.y, angles.x, 0});
    const Mat4f turn = Transform{.rotation = rotation}.matrix();
    const float slope_y =
        camera.orthographic_size ? 0 : static_cast<float>(host::tan_degrees(camera.fov.at(0) / 2.0)) * filled;
    const Vec2f slope{slope_y * aspect, slope_y};

    // Each side of the frustum is pushed in until it touches a vertex. `reach` holds where they then cross z = 0.
    Bounds box, reach;
    for_each_vertex(objects, transpose(turn), [&](Vec3f point) {
        box.add(point);
        for (int axis = 0; axis < 2; ++axis) {
            reach.low[axis] = std::min(reach.low[axis], point[axis] - point.z * slope[axis]);
            reach.high[axis] = std::max(reach.high[axis], point[axis] + point.z * slope[axis]);
        }
    });
    if (box.empty()) box = reach = {Vec3f(-1), Vec3f(1)};
    const float size = length(box.high - box.low) > 0 ? length(box.high - box.low) : 1;
    const Vec2f half = (reach.high.xy() - reach.low.xy()) * 0.5f;

    float z = box.high.z + size * 0.1f;
    if (camera.orthographic_size) {
        camera.orthographic_size = std::max({half.x / aspect, half.y, size * 1e-3f}) / filled;
    } else {
        z = std::max({z, half.x / slope.x, half.y / slope.y});
    }
    camera.position = transform_direction(turn, Vec3f{reach.low.xy() + half, z});
    camera.rotation = rotation;
    // With room for the objects to move.
    camera.near = (z - box.high.z) * 0.1f;
    camera.far = (z - box.low.z) + size * 4;
}

}  // namespace tessera
