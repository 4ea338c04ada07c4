#include "scenes/shaders/uniforms.h"

#include <fmt/core.h>

#include "pipeline/lowering/derived_values.h"
#include "pipeline/lowering/frame_values.h"

namespace tessera {
namespace {

struct FrameGlobal {
    std::string_view name;
    PropertyType type;
};

/// What the pipeline gives to functors too. Whatever it derives for source shaders is in derived_values.cpp.
constexpr FrameGlobal frame_globals[] = {{"object_to_world", PropertyType::matrix},
                                         {"normal_to_world", PropertyType::matrix},
                                         {"previous_object_to_world", PropertyType::matrix},
                                         {"previous_normal_to_world", PropertyType::matrix},
                                         {"previous_instance_transforms", PropertyType::buffer},
                                         {"camera_to_world", PropertyType::matrix},
                                         {"camera_near", PropertyType::number},
                                         {"camera_far", PropertyType::number},
                                         {"camera_hdr", PropertyType::number},
                                         {time_global, PropertyType::number},
                                         {"ambient", PropertyType::vector3},
                                         {"fog_mode", PropertyType::number},
                                         {"fog_color", PropertyType::vector3},
                                         {"fog_start", PropertyType::number},
                                         {"fog_end", PropertyType::number},
                                         {"fog_density", PropertyType::number},
                                         {"shadow_distance", PropertyType::number},
                                         {"light_index", PropertyType::number},
                                         {"volume_to_clip", PropertyType::matrix},
                                         {"lights", PropertyType::buffer},
                                         {"shadow_views", PropertyType::buffer},
                                         {"environment_harmonics", PropertyType::buffer},
                                         {"environment_sources", PropertyType::buffer},
                                         {"environment_taps", PropertyType::buffer},
                                         {"environment_sky", PropertyType::texture_cube},
                                         {"environment_lobes", PropertyType::texture_cube},
                                         {"environment_map", PropertyType::texture_cube},
                                         {"lobe_integrals", PropertyType::texture},
                                         {"sheen_albedos", PropertyType::texture},
                                         {"instance_transforms", PropertyType::buffer},
                                         {"shadow_maps", PropertyType::texture_array},
                                         {"main_tex", PropertyType::texture},
                                         {target::camera, PropertyType::texture},
                                         {history_texture, PropertyType::texture}};

/// As GLSL spells it.
std::string type_in_source(const PropertyInfo& uniform) {
    const NumberLayout& layout = uniform.layout;
    constexpr const char *scalars[] = {"float", "int", "uint", "bool"}, *prefixes[] = {"", "i", "u", "b"};
    const auto type = static_cast<size_t>(layout.type);
    const std::string element = layout.columns > 1 ? fmt::format("mat{}x{}", layout.columns, layout.rows)
                                : layout.rows > 1  ? fmt::format("{}vec{}", prefixes[type], layout.rows)
                                                   : scalars[type];
    return layout.elements > 1 ? fmt::format("{}[{}]", element, layout.elements) : element;
}

void check_binding(const PropertyInfo& uniform) {
    const std::optional<PropertyType> type = type_of_frame_value(uniform.source);
    if (!type || can_fill(*type, uniform)) return;
    throw Error(fmt::format(R"(the uniform "{}" is of type {}, so "{}" cannot be bound to it)", uniform.name,
                            is_resource(uniform.type) ? std::string(uniform.type_name()) : type_in_source(uniform),
                            uniform.source));
}

/// A uniform may have the name of one of the pipeline's globals by chance. Then its type or its initialiser shows that.
bool merely_shares_a_name(const PropertyInfo& uniform) {
    const auto derived = std::ranges::find(derived_values(), uniform.name, &DerivedValue::name);
    if (derived != derived_values().end() && derived->kind != DerivedValue::global) return false;
    const std::optional<PropertyType> type = type_of_frame_value(uniform.name);
    return type && (!uniform.lacks_default || !can_fill(*type, uniform));
}

}  // namespace

std::optional<PropertyType> type_of_frame_value(std::string_view name) {
    const auto derived = std::ranges::find(derived_values(), name, &DerivedValue::name);
    if (derived != derived_values().end()) return derived->type;
    const FrameGlobal* global = std::ranges::find(frame_globals, name, &FrameGlobal::name);
    if (global != std::end(frame_globals)) return global->type;
    const FrameValue* texture = find_frame_value(name);
    return texture != nullptr && !texture->made_by.empty() ? std::optional(PropertyType::texture) : std::nullopt;
}

std::vector<std::string> frame_value_names() {
    std::vector<std::string> names{depth_texture, depth_normals_texture, motion_vectors_texture};
    for (const DerivedValue& value : derived_values()) names.emplace_back(value.name);
    for (const FrameGlobal& global : frame_globals) names.emplace_back(global.name);
    return names;
}

void prepare_uniforms(std::vector<PropertyInfo>& uniforms,
                      const std::map<std::string, std::string, std::less<>>& bind) {
    for (PropertyInfo& uniform : uniforms) {
        const bool is_bound_to_own_name = uniform.source == uniform.name && bind.contains(uniform.name);
        if (is_bound_to_own_name) uniform.lacks_default = true;
        if (is_bound_to_own_name || uniform.source != uniform.name) {
            check_binding(uniform);
        } else if (merely_shares_a_name(uniform)) {
            uniform.source.clear();
        }
        uniform.fallback = DefaultTexture::black;
        uniform.is_data = is_written(uniform.type);
        if (!is_resource(uniform.type)) uniform.help = type_in_source(uniform);
        const std::optional<PropertyType> given = type_of_frame_value(uniform.source);
        if (given && uniform.lacks_default && can_fill(*given, uniform))
            uniform.help += uniform.help.empty() ? "From the frame" : ", from the frame";
    }
}

}  // namespace tessera
