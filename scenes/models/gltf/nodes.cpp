#include "scenes/models/gltf/nodes.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/core.h>

namespace tessera::gltf {

NodeEntry read_node(const Members& node) {
    NodeEntry entry{.object = {.name = node.name(),
                               .position = node.floats<Vec3f>("translation").value_or(Vec3f()),
                               .rotation = node.floats<Quaternion>("rotation").value_or(Quaternion()),
                               .scale = node.floats<Vec3f>("scale").value_or(Vec3f(1)),
                               .matrix = node.floats<Mat4f>("matrix")},
                    .children = node.each("children", read_natural),
                    .mesh = node.reference("mesh"),
                    .skin = node.reference("skin"),
                    .camera = node.reference("camera"),
                    .weights = node.each("weights", read_float)};
    const std::vector<double> numbers =
        node.each(entry.object.matrix ? "matrix" : "translation", std::mem_fn(&Node::number));
    const size_t first = entry.object.matrix ? 12 : 0;
    if (!numbers.empty()) entry.exact_position = {numbers[first], numbers[first + 1], numbers[first + 2]};
    if (const std::optional<Node> visible = node.extension("KHR_node_visibility").find("visible"))
        entry.object.visible = visible->boolean() ? 1 : 0;
    if (const Members light = node.extension("KHR_lights_punctual")) entry.light = read_natural(light.at("light"));
    if (const Members instancing = node.extension("EXT_mesh_gpu_instancing"))
        entry.instances = read_attributes(instancing.at("attributes"));
    return entry;
}

Camera read_camera(const Members& source) {
    const std::vector<std::string> types{"perspective", "orthographic"};
    const std::string& type = types[source.at("type").choice("type of camera", types)];
    const Members lens = source.at(type.c_str());
    Camera camera;
    camera.name = source.name();
    camera.near = read_float(lens.at("znear"));
    if (type == "perspective") {
        camera.fov = lens.at("yfov").number() * (180 / std::numbers::pi);
        if (const double aspect = lens.number("aspectRatio", 0); aspect > 0) camera.frame_width = aspect;
        const double far = lens.number("zfar", 0);
        camera.far = far > 0 ? static_cast<float>(far) : std::numeric_limits<float>::infinity();
    } else {
        const Vec2f half_size{read_float(lens.at("xmag")), read_float(lens.at("ymag"))};
        camera.orthographic_size = std::abs(half_size.y);
        camera.frame_width = std::abs(half_size.x);
        camera.far = read_float(lens.at("zfar"));
    }
    return camera;
}

float endless_range(float intensity) {
    return static_cast<float>(64 * std::sqrt(std::max(intensity * std::numbers::pi, 1e-6)));
}

Light read_light(const Members& source) {
    const auto type = source.at("type").choice<LightType>("type of light", {"directional", "point", "spot"});
    const Members cone = type == LightType::spot ? Members(source.at("spot")) : Members();
    const auto opening = [&](const char* key, double otherwise) {
        return static_cast<float>(std::min(cone.number(key, otherwise) * 360 / std::numbers::pi, 179.0));
    };
    // glTF's BRDF divides by pi, and Tessera's does not.
    const auto intensity = static_cast<float>(source.number("intensity", 1) / std::numbers::pi);
    const auto range = static_cast<float>(source.number("range", 0));
    return {.name = source.name(),
            .type = type,
            .direction = {0, 0, -1},
            .color = source.floats<Vec3f>("color").value_or(Vec3f(1)),
            .intensity = intensity,
            .range = range > 0 ? range : endless_range(intensity),
            .falloff = Falloff::inverse_square,
            .angle = opening("outerConeAngle", std::numbers::pi / 4),
            .inner_angle = opening("innerConeAngle", 0)};
}

std::vector<Transform> instances_of(const NodeEntry& node, Accessors& accessors) {
    constexpr size_t most_instances = size_t{1} << 20;
    std::vector<Transform> instances;
    const auto read = [&]<class Value>(const char* name, Value Transform::*member) {
        const Accessor* values = accessors.find(node.instances, name);
        if (values == nullptr) return;
        std::array<float, sizeof(Value) / sizeof(float)> numbers{};
        if (values->components() != std::ssize(numbers) || (!instances.empty() && values->size() != instances.size()))
            throw Error(fmt::format("its {} must have {} numbers for each instance", name, numbers.size()));
        if (values->size() > most_instances)
            throw Error(fmt::format("a node may have at most {} instances", most_instances));
        instances.resize(values->size());
        size_t next = 0;
        for (Transform& instance : instances) {
            for (float& number : numbers) number = values->number(next++);
            instance.*member = std::bit_cast<Value>(numbers);
        }
    };
    read("TRANSLATION", &Transform::position);
    read("ROTATION", &Transform::rotation);
    read("SCALE", &Transform::scale);
    if (instances.empty()) instances.emplace_back();
    return instances;
}

}  // namespace tessera::gltf
