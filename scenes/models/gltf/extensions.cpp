#include "scenes/models/gltf/extensions.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/format.h>

#include "core/support/spelling.h"

namespace tessera {

std::optional<Light> light_of(const GltfDocument& document, const tinygltf::Node& node) {
    const tinygltf::Value& index = extension_value(node.extensions, "KHR_lights_punctual", "light");
    if (!index.IsInt()) return std::nullopt;
    const tinygltf::Light& source = document.entry(document.model().lights, index.GetNumberAsInt(), "lights");
    const std::vector<std::string> types = {"directional", "point", "spot"};
    const auto type = std::ranges::find(types, source.type);
    if (type == types.end()) throw Error(unknown_name("type of light", source.type, types));

    Light light{.name = source.name, .type = static_cast<LightType>(type - types.begin()), .direction = {0, 0, -1}};
    if (source.color.size() == 3) light.color = {source.color[0], source.color[1], source.color[2]};
    // glTF's BRDF divides by pi, and Tessera's does not.
    light.intensity = source.intensity / std::numbers::pi;
    light.falloff = Falloff::inverse_square;
    // A light without a range ends where it adds less than a quarter of the darkest step.
    light.range =
        static_cast<float>(source.range > 0 ? source.range : 64 * std::sqrt(std::max(source.intensity, 1e-6)));
    const auto opening = [](double radians) {
        return static_cast<float>(std::min(radians * 360 / std::numbers::pi, 179.0));
    };
    light.angle = opening(source.spot.outerConeAngle);
    light.inner_angle = opening(source.spot.innerConeAngle);
    light.place = document.place("extensions/KHR_lights_punctual/lights", index.GetNumberAsInt());
    return light;
}

std::vector<Transform> instances_of(const GltfDocument& document, const tinygltf::Node& node) {
    constexpr size_t most_instances = size_t{1} << 20;
    const tinygltf::Value& attributes = extension_value(node.extensions, "EXT_mesh_gpu_instancing", "attributes");
    std::vector<Transform> instances;
    const auto read = [&](const char* name, int components, const auto& store) {
        if (!attributes.IsObject() || !attributes.Get(name).IsInt()) return;
        const VertexStream values = document.floats(attributes.Get(name).GetNumberAsInt());
        if (values.components != components || (!instances.empty() && values.size() != instances.size())) {
            throw Error(fmt::format("its {} must have {} numbers for each instance", name, components));
        }
        if (values.size() > most_instances)
            throw Error(fmt::format("a node may have at most {} instances", most_instances));
        instances.resize(values.size());
        for (size_t i = 0; i < instances.size(); ++i) store(instances[i], values[i]);
    };
    read("TRANSLATION", 3, [](Transform& instance, Vec4f v) { instance.position = v.xyz(); });
    read("ROTATION", 4, [](Transform& instance, Vec4f v) { instance.rotation = {v.x, v.y, v.z, v.w}; });
    read("SCALE", 3, [](Transform& instance, Vec4f v) { instance.scale = v.xyz(); });
    if (instances.empty()) instances.emplace_back();
    return instances;
}

}  // namespace tessera
