#include "scenes/shaders/unity/lab_properties.h"

#include <fmt/core.h>

#include <tessera/core/host_math.h>

#include "pipeline/lowering/property_lookup.h"
#include "pipeline/unity/stand_ins.h"
#include "pipeline/unity/variables.h"
#include "scenes/shaders/unity/frame_textures.h"

namespace tessera::unity {
namespace {

using Kind = LabProperty::Kind;

std::string keyword_from(std::string text) {
    for (char& c : text) c = c == ' ' ? '_' : c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    return text;
}

bool is_toggle(const LabProperty& property) {
    return property.has("toggle") || property.has("materialtoggle") || property.has("toggleoff") ||
           property.has("toggleui");
}

PropertyType type_of(const LabProperty& property) {
    switch (property.kind) {
        case Kind::number:
            return is_toggle(property) && (property.value.x == 0 || property.value.x == 1) ? PropertyType::boolean
                                                                                           : PropertyType::number;
        case Kind::integer: return PropertyType::integer;
        case Kind::color:
        case Kind::vector: return PropertyType::vector4;
        case Kind::cube: return PropertyType::texture_cube;
        case Kind::volume: return PropertyType::texture_3d;
        case Kind::array: return PropertyType::texture_array;
        default: return PropertyType::texture;
    }
}

/// Unity's ranges only shape a slider, so they are told but not enforced.
PropertyInfo info_of(const LabProperty& property, const Program& usual) {
    PropertyInfo info{property.name, property.label, type_of(property)};
    if (property.range) info.help += fmt::format(" ({} to {})", property.range->x, property.range->y);
    info.is_color = property.kind == Kind::color;
    info.is_data = property.has("normal") || property.texture == "bump";
    info.fallback = property.texture == "white"   ? DefaultTexture::white
                    : property.texture == "black" ? DefaultTexture::black
                    : property.texture == "bump"  ? DefaultTexture::bump
                                                  : DefaultTexture::gray;
    info.source.clear();
    // The block may call a texture 2D that the program takes for another kind.
    const auto uniform = std::ranges::find(usual.properties, property.name, &PropertyInfo::name);
    if (property.is_texture() && uniform != usual.properties.end() && is_image(uniform->type))
        info.type = uniform->type;
    return info;
}

void mark_what_the_frame_fills(PropertyInfo& uniform) {
    const std::string& name = uniform.name;
    if (takes_blit_source(name) && uniform.source == name) uniform.source = blit_source;
    const bool is_filled = find_variable(name) != nullptr || !frame_name_of(name).empty() ||
                           is_provided_texture(name) || name == "_GrabTexture" || name == "_LightBuffer" ||
                           (!is_resource(uniform.type) && !texture_described_by(name).empty());
    if (!is_filled) return;
    uniform.lacks_default = false;
    uniform.help = "From the frame";
    uniform.is_automatic = name.starts_with("unity_") || name.starts_with("tessera_") || name.starts_with("glstate_");
}

}  // namespace

Value value_of(const LabProperty& property, Vec4f shown, ColorSpace space) {
    const bool is_encoded = property.has("gamma") || (property.kind == Kind::color && !property.has("hdr"));
    for (int c = 0; c < 3 && is_encoded && space == ColorSpace::linear; ++c)
        shown[c] = static_cast<float>(host::srgb_to_linear(shown[c]));
    if (property.kind == Kind::integer) return std::fmin(std::fmax(std::trunc(double{shown.x}), INT32_MIN), INT32_MAX);
    return property.kind == Kind::number ? Value(shown.x) : Value(shown);
}

TextureBinding default_texture_of(const LabProperty& property, ColorSpace space) {
    const std::map<std::string, Vec4f> named{{"white", Vec4f(1)},
                                             {"black", {0, 0, 0, 1}},
                                             {"red", {1, 0, 0, 1}},
                                             {"bump", {0.5f, 0.5f, 1, 1}},
                                             {"lineargray", {0.5f, 0.5f, 0.5f, 1}},
                                             {"lineargrey", {0.5f, 0.5f, 0.5f, 1}}};
    const auto gray = static_cast<float>(space == ColorSpace::linear ? host::srgb_to_linear(0.5) : 0.5);
    const auto found = named.find(property.texture);
    return plain_texture(type_of(property), found != named.end() ? found->second : Vec4f{gray, gray, gray, 1});
}

PropertyValues defaults_of(const std::vector<LabProperty>& properties, ColorSpace space) {
    PropertyValues defaults;
    for (const LabProperty& property : properties) {
        defaults.emplace(property.name, property.is_texture() ? Value(default_texture_of(property, space))
                                                              : value_of(property, property.value, space));
    }
    return defaults;
}

std::vector<KeywordSwitch> switches_of(const std::vector<LabProperty>& properties) {
    std::vector<KeywordSwitch> switches;
    for (const LabProperty& property : properties) {
        for (const auto& [attribute, arguments] : property.attributes) {
            const auto keyword = [&, &given = arguments](const char* suffix) {
                return given.empty() ? keyword_from(property.name + suffix) : given.front();
            };
            if (attribute == "toggle" || attribute == "materialtoggle") {
                switches.push_back({property.name, {"", keyword("_ON")}});
            } else if (attribute == "toggleoff" || attribute == "materialtoggleoff") {
                switches.push_back({property.name, {keyword("_OFF"), ""}});
            } else if ((attribute == "keywordenum" || attribute == "materialkeywordenum") && !arguments.empty()) {
                KeywordSwitch& choice = switches.emplace_back(KeywordSwitch{property.name, {}});
                for (const std::string& name : arguments)
                    choice.by_value.push_back(keyword_from(property.name + '_' + name));
            }
        }
    }
    return switches;
}

Program listing_of(Program usual, const std::vector<LabProperty>& properties, const PropertyValues& defaults) {
    std::vector<PropertyInfo> listed;
    for (const LabProperty& property : properties) {
        PropertyInfo& info = listed.emplace_back(info_of(property, usual));
        info.offset = (usual.default_constants.size() + 15) / 16 * 16;
        usual.default_constants.resize(info.offset + sizeof(Vec4f));
        if (!property.is_texture()) info.store(defaults.at(property.name), usual.default_constants.data());
    }
    for (PropertyInfo& uniform : usual.properties) {
        if (defaults.contains(uniform.name)) continue;
        mark_what_the_frame_fills(uniform);
        listed.push_back(std::move(uniform));
    }
    usual.properties = std::move(listed);
    usual.interface.resources.clear();
    return usual;
}

}  // namespace tessera::unity
