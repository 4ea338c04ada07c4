#include "scenes/models/gltf/channel_targets.h"

#include <charconv>

#include <fmt/core.h>

namespace tessera::gltf {
namespace {

constexpr Columns one_number{1, 0, 1}, two_numbers{2, 0, 2}, three_numbers{3, 0, 3}, four_numbers{4, 0, 4};

/// If the path goes on with this list and a number, it takes those off and returns the number.
std::optional<int> take_index(std::string_view& path, std::string_view list) {
    if (!path.starts_with(list)) return std::nullopt;
    int index = 0;
    const auto [end, error] = std::from_chars(path.begin() + list.size(), path.end(), index);
    if (error != std::errc() || index < 0 || (end != path.end() && *end != '/')) return std::nullopt;
    path = {end + (end != path.end() ? 1 : 0), path.end()};
    return index;
}

/// A path within a light or a camera, and what it sets.
template <class Part>
struct Setter {
    std::string_view path;
    void (*set)(Part&, const Keyframes&);
    float scale = 1;
    Columns columns = one_number;
};

template <class Part>
std::optional<std::vector<ChannelTarget>> of_each(std::vector<Part> Model::*list,
                                                  const std::multimap<int, size_t>& copies, int entry,
                                                  std::string_view path, std::initializer_list<Setter<Part>> setters) {
    const auto setter = std::ranges::find(setters, path, &Setter<Part>::path);
    if (setter == setters.end()) return std::nullopt;
    std::vector<ChannelTarget> targets;
    for (auto copy = copies.lower_bound(entry); copy != copies.upper_bound(entry); ++copy) {
        const auto attach = [list, index = copy->second, set = setter->set](Model& model, const Keyframes& keys) {
            set((model.*list)[index], keys);
        };
        targets.push_back({setter->columns, attach, setter->scale});
    }
    return targets;
}

void set_intensity(Light& light, const Keyframes& keys) {
    // A range that only stands for none must do for the brightest moment.
    const bool is_endless = light.range == endless_range(light.intensity.at(0));
    for (const Keyframe& key : keys.keys()) {
        if (is_endless) light.range = std::max(light.range, endless_range(key.value.x));
    }
    light.intensity = keys;
}

/// What a path changes of one material.
struct MaterialChange {
    Columns columns;
    float scale;
    std::function<void(Material&, const Keyframes&)> apply;  ///< Empty if this material has no use for it.
};

std::optional<MaterialChange> change_of_factor(const MaterialEntry& entry, const Material& form,
                                               std::string_view path) {
    const FactorKey* key = std::ranges::find(factor_keys, path, &FactorKey::path);
    if (key == std::end(factor_keys)) return std::nullopt;
    const auto count = static_cast<size_t>(key->components);
    const std::string_view property = key->property;
    MaterialChange change{{count, 0, count}, property == "emission" ? entry.emission_scale : key->scale, {}};
    const std::optional<std::string> name = own_name_of(key->property, *form.shader);
    // An index of refraction of 0 is a mode, which no animation may leave.
    const bool is_fixed = property == "ior" && std::get<double>(entry.values.at("ior")) == 0;
    if (!name || !entry.follows(key->workflow) || !form.properties.contains(*name) || is_fixed) return change;
    change.apply = [name](Material& material, const Keyframes& keys) {
        material.animated_properties.insert_or_assign(*name, keys);
    };
    return change;
}

std::optional<MaterialChange> change_of_placement(const MaterialEntry& entry, std::string_view path) {
    constexpr std::string_view transform = "extensions/KHR_texture_transform/";
    const size_t split = path.rfind(transform);
    if (split == std::string_view::npos) return std::nullopt;
    const std::string_view part = path.substr(split + transform.size());
    if (part != "scale" && part != "offset" && part != "rotation") return std::nullopt;

    std::vector<std::string> properties;
    for (const MapEntry& map : entry.maps) {
        if (map.key->path == path.substr(0, split)) properties.emplace_back(map.key->property);
    }
    const auto member = part == "scale"    ? &PlacementKeys::tiling
                        : part == "offset" ? &PlacementKeys::offset
                                           : &PlacementKeys::rotation;
    const auto apply = [=](Material& material, const Keyframes& keys) {
        for (const std::string& property : properties) material.animated_placements[property].*member = keys;
    };
    return part == "rotation" ? MaterialChange{one_number, degrees_per_radian, apply}
                              : MaterialChange{two_numbers, 1, apply};
}

}  // namespace

ChannelTargets::ChannelTargets(const Model& model, const ModelIndex& index, const Materials& materials)
    : model_(model), index_(index), materials_(materials) {
    for (size_t object = 0; object < model.objects.size(); ++object) {
        std::shared_ptr<std::vector<size_t>>& users = objects_by_material_[model.objects[object].material.get()];
        if (!users) users = std::make_shared<std::vector<size_t>>();
        users->push_back(object);
    }
}

std::vector<ChannelTarget> ChannelTargets::of(std::string_view pointer, const WarningHandler& ignore) const {
    if (pointer.find("/extras/") != std::string_view::npos)
        return {};  // Those mean something only to their own program.
    std::string_view path = pointer;
    Targets targets;
    if (const auto node = take_index(path, "/nodes/")) {
        targets = of_node(*node, path, ignore);
    } else if (const auto material = take_index(path, "/materials/")) {
        targets = of_material(*material, path);
    } else if (const auto light = take_index(path, "/extensions/KHR_lights_punctual/lights/")) {
        targets = of_light(*light, path);
    } else if (const auto camera = take_index(path, "/cameras/")) {
        targets = of_camera(*camera, path);
    }
    if (!targets) ignore(fmt::format(R"(a channel with the path "{}" is ignored)", path));
    return std::move(targets).value_or(std::vector<ChannelTarget>());
}

ChannelTargets::Targets ChannelTargets::of_node(int node, std::string_view path, const WarningHandler& ignore) const {
    if (node >= std::ssize(index_.nodes)) throw Error(wrong_reference("nodes", node, index_.nodes.size()));
    const NodeObjects& objects = index_.nodes[node];
    if (!objects.own) return std::vector<ChannelTarget>();
    if (path == "weights") return of_weights(objects, {});
    if (const auto weight = take_index(path, "weights/")) return of_weights(objects, *weight);

    const auto only = [&](Columns columns, void (*set)(Object&, const Keyframes&), Vec3f offset = {}) {
        const auto attach = [set, own = *objects.own](Model& model, const Keyframes& keys) {
            set(model.objects[own], keys);
        };
        return std::vector<ChannelTarget>{{columns, attach, 1, offset}};
    };
    if (path == "extensions/KHR_node_visibility/visible")
        return only(one_number, [](Object& it, const Keyframes& keys) { it.visible = keys; });
    if (path != "translation" && path != "rotation" && path != "scale") return std::nullopt;

    if (model_.objects[*objects.own].matrix) ignore("a channel that moves a node with a matrix is ignored");
    if (path == "scale") return only(three_numbers, [](Object& it, const Keyframes& keys) { it.scale = keys; });
    if (path == "rotation")
        return only(four_numbers,
                    [](Object& it, const Keyframes& keys) { it.rotation = AnimatedRotation::of_quaternions(keys); });
    return only(
        three_numbers, [](Object& it, const Keyframes& keys) { it.position = keys; }, objects.shift);
}

ChannelTargets::Targets ChannelTargets::of_weights(const NodeObjects& node, std::optional<size_t> only) const {
    std::vector<ChannelTarget> targets;
    for (size_t part = *node.own + 1; part <= *node.own + node.part_count; ++part) {
        const size_t count = model_.objects[part].morph_weights.size();
        if (only && *only >= count) throw Error(wrong_reference("weights", static_cast<int>(*only), count));
        for (size_t i = 0; i < count; ++i) {
            const auto attach = [part, i](Model& model, const Keyframes& keys) {
                model.objects[part].morph_weights[i] = keys;
            };
            if (only.value_or(i) == i) targets.push_back({only ? one_number : Columns{count, i, 1}, attach});
        }
    }
    return targets;
}

ChannelTargets::Targets ChannelTargets::of_material(int material, std::string_view path) const {
    const MaterialEntry& entry = materials_[material];
    std::vector<ChannelTarget> targets;
    for (const Material* form : materials_.forms_of(material)) {
        std::optional<MaterialChange> change = change_of_factor(entry, *form, path);
        if (!change) change = change_of_placement(entry, path);
        if (!change) return std::nullopt;
        if (!change->apply || !objects_by_material_.contains(form)) continue;
        // Other copies of the model share the material, and may play another animation.
        const auto attach = [users = objects_by_material_.at(form), apply = change->apply](Model& model,
                                                                                           const Keyframes& keys) {
            const auto copy = std::make_shared<Material>(*model.objects[users->front()].material);
            apply(*copy, keys);
            for (const size_t user : *users) model.objects[user].material = copy;
        };
        targets.push_back({change->columns, attach, change->scale});
    }
    return targets;
}

ChannelTargets::Targets ChannelTargets::of_light(int light, std::string_view path) const {
    if (light >= index_.light_count) throw Error(wrong_reference("lights", light, index_.light_count));
    using Keys = const Keyframes&;
    return of_each<Light>(
        &Model::lights, index_.lights, light, path,
        {{"color", [](Light& it, Keys keys) { it.color = keys; }, 1, three_numbers},
         {"intensity", set_intensity, std::numbers::inv_pi_v<float>},
         {"range", [](Light& it, Keys keys) { it.keys.range = keys; }},
         {"spot/outerConeAngle", [](Light& it, Keys keys) { it.keys.angle = keys; }, 2 * degrees_per_radian},
         {"spot/innerConeAngle", [](Light& it, Keys keys) { it.keys.inner_angle = keys; }, 2 * degrees_per_radian}});
}

ChannelTargets::Targets ChannelTargets::of_camera(int camera, std::string_view path) const {
    if (camera >= index_.camera_count) throw Error(wrong_reference("cameras", camera, index_.camera_count));
    using Keys = const Keyframes&;
    return of_each<Camera>(&Model::cameras, index_.cameras, camera, path.substr(path.find('/') + 1),
                           {{"yfov", [](Camera& it, Keys keys) { it.fov = keys; }, degrees_per_radian},
                            {"aspectRatio", [](Camera& it, Keys keys) { it.frame_width = keys; }},
                            {"xmag", [](Camera& it, Keys keys) { it.frame_width = keys; }},
                            {"ymag", [](Camera& it, Keys keys) { it.keys.orthographic_size = keys; }},
                            {"znear", [](Camera& it, Keys keys) { it.keys.near = keys; }},
                            {"zfar", [](Camera& it, Keys keys) { it.keys.far = keys; }}});
}

}  // namespace tessera::gltf
