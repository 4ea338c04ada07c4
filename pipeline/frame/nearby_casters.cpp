#include "pipeline/frame/nearby_casters.h"

#include "pipeline/lowering/draw_recorder.h"

namespace tessera {
namespace {

/// One bit for each side of the box that the point lies beyond. Points that share a bit span nothing within the box.
unsigned sides_passed(const Vec3f& point, const Bounds& box) {
    unsigned sides = 0;
    for (int axis = 0; axis < 3; ++axis)
        sides = sides << 2 | (point[axis] < box.low[axis] ? 2U : 0U) | (point[axis] > box.high[axis] ? 1U : 0U);
    return sides;
}

/// The part of a convex polygon on the side of a plane through the origin that its normal points to.
std::vector<Vec3f> part_inside(const std::vector<Vec3f>& polygon, const Vec3f& normal) {
    std::vector<Vec3f> kept;
    for (size_t i = 0; i < polygon.size(); ++i) {
        const Vec3f &from = polygon[i], &to = polygon[(i + 1) % polygon.size()];
        const float from_height = dot(from, normal), to_height = dot(to, normal);
        if (from_height >= 0) kept.push_back(from);
        if ((from_height >= 0) != (to_height >= 0))
            kept.push_back(from + (to - from) * (from_height / (from_height - to_height)));
    }
    return kept;
}

/// Whether its shadow passes draw triangles that the lamp sees wound this way. A bulb around the lamp shows it none.
bool casts_with(const PlacedObject& caster, FrontFace winding) {
    return std::ranges::any_of(caster.material->shader->passes, [&](const ShaderPass& pass) {
        if (pass.tag != tag::shadow_caster) return false;
        const RenderState state = state_of(*caster.material, pass);
        const bool is_front = (winding == state.front_face) != caster.mirrors;
        return state.cull != (is_front ? Cull::front : Cull::back);
    });
}

}  // namespace

NearbyCasters::NearbyCasters(std::span<const PlacedObject* const> casters, Vec3f lamp, float reach) {
    const Bounds around_lamp{lamp - reach, lamp + reach};
    for (const PlacedObject* caster : casters) {
        unsigned passed_by_all = ~0U;
        for (int corner = 0; corner < 8; ++corner)
            passed_by_all &=
                sides_passed(transform_point(caster->to_world, caster->bounds().corner(corner)), around_lamp);
        if (!caster->may_leave_bounds && passed_by_all != 0) continue;
        if (!caster->material->shader->moves_vertices && caster->mesh != nullptr && !caster->object->instances &&
            caster->mesh->data().topology == Topology::triangles && !caster->mesh->has_restarts()) {
            gather(*caster, lamp, around_lamp);
        } else {
            has_unknown_shapes_ = true;
        }
    }
}

void NearbyCasters::gather(const PlacedObject& caster, Vec3f lamp, const Bounds& around_lamp) {
    const MeshData& mesh = caster.mesh->data();
    const auto in_world = [&](size_t vertex) { return transform_point(caster.to_world, mesh.positions[vertex].xyz()); };
    std::vector<uint8_t> passed(mesh.positions.size());
    for (size_t i = 0; i < passed.size(); ++i) passed[i] = static_cast<uint8_t>(sides_passed(in_world(i), around_lamp));

    const auto vertex_at = [&](size_t element) -> size_t {
        return mesh.indices.empty() ? element : mesh.indices[element];
    };
    const bool casts_ccw = casts_with(caster, FrontFace::ccw), casts_cw = casts_with(caster, FrontFace::cw);
    for (size_t first = 0; first + 3 <= caster.mesh->element_count(); first += 3) {
        const size_t a = vertex_at(first), b = vertex_at(first + 1), c = vertex_at(first + 2);
        if ((passed[a] & passed[b] & passed[c]) != 0) continue;
        const std::array corners{in_world(a), in_world(b), in_world(c)};
        const float turn = dot(cross(corners[1] - corners[0], corners[2] - corners[0]), lamp - corners[0]);
        if ((turn > 0 && casts_ccw) || (turn < 0 && casts_cw)) triangles_.push_back(corners);
    }
}

float NearbyCasters::least_depth(const Mat4f& world_to_view, float slope) const {
    float least = std::numeric_limits<float>::infinity();
    std::vector<Vec3f> polygon;
    for (const std::array<Vec3f, 3>& triangle : triangles_) {
        polygon.clear();
        for (const Vec3f& corner : triangle) polygon.push_back(transform_point(world_to_view, corner));
        for (const Vec3f& side : {Vec3f{1, 0, -slope}, {-1, 0, -slope}, {0, 1, -slope}, {0, -1, -slope}})
            polygon = part_inside(polygon, side);
        for (const Vec3f& corner : polygon) least = std::min(least, -corner.z);
    }
    return least;
}

}  // namespace tessera
