#include "scenes/models/world_vertices.h"

#include <numbers>
#include <set>

#include <tessera/scenes/bounds.h>

#include "core/parallel/float_environment.h"
#include "pipeline/frame/deformation.h"
#include "pipeline/frame/hidden_objects.h"
#include "pipeline/frame/portions.h"

namespace tessera {

void for_each_placed_mesh(const std::vector<Object>& objects, double time,
                          const std::function<void(const Mesh&, const Mat4f& to_world)>& visit,
                          const std::function<bool(size_t)>& is_wanted) {
    const std::vector<Mat4f> world = world_matrices(objects, time);
    const HiddenObjects hidden(objects, time);
    for (size_t index = 0; index < objects.size(); ++index) {
        const Object& object = objects[index];
        if (hidden.contains(index) || (is_wanted && !is_wanted(index))) continue;
        if (object.instances || object.bounds) {
            const Bounds box = object.bounds.value_or(known_bounds(object, object.mesh.get()));
            if (box.empty()) continue;
            MeshData corners{.topology = Topology::points};
            for (int corner = 0; corner < 8; ++corner) corners.positions.push_back(box.corner(corner));
            visit(Mesh(std::move(corners)), world[index]);
        } else if (object.mesh) {
            const PlacedObject placed =
                at_place(object.place, [&] { return place_mesh(object, index, world[index], world, time); });
            visit(*placed.mesh, placed.to_world);
        }
    }
}

Bounds bounds_at(const std::vector<Object>& objects, double time) {
    Bounds box;
    for_each_placed_mesh(objects, time, [&](const Mesh& mesh, const Mat4f& to_world) {
        for_each_vertex(mesh, to_world, [&](Vec3f point) { box.add(point); });
    });
    return box;
}

std::vector<double> moments_of(std::span<const Keyframes* const> tracks, size_t count) {
    std::set<double> of_keys;
    double end = 0;
    for (const Keyframes* track : tracks) {
        end = std::max({end, track->keys().back().time, track->period()});
        for (const Keyframe& key : track->keys()) {
            if (of_keys.size() > count) break;
            if (key.time > 0) of_keys.insert(key.time);
        }
    }
    std::set<double> moments = of_keys.size() <= count ? of_keys : std::set<double>();
    moments.insert({0, end});
    // A short move can fall between the steps, so of too many keys, those that go furthest still count.
    for (const Keyframes* track : tracks) {
        for (int axis = 0; axis < 3 && of_keys.size() > count && moments.size() < count; ++axis) {
            const auto [least, most] =
                std::ranges::minmax_element(track->keys(), {}, [&](const Keyframe& key) { return key.value[axis]; });
            moments.insert({std::max(least->time, 0.0), std::max(most->time, 0.0)});
        }
    }
    // Even steps could fall in with a motion that repeats. Those of the golden ratio never do.
    for (size_t i = 1; i < count && end > 0; ++i)
        moments.insert(std::fmod(static_cast<double>(i) * std::numbers::phi, 1) * end);
    return {moments.begin(), moments.end()};
}

std::optional<SceneBounds> bounds_of(const Scene& scene, double time) {
    const DefaultFloatEnvironment environment;
    const Bounds box = bounds_at(scene.objects, time);
    if (box.empty()) return std::nullopt;
    return SceneBounds{scene.origin + box.low, scene.origin + box.high};
}

}  // namespace tessera
