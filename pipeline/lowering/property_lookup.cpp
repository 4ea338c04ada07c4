#include "pipeline/lowering/property_lookup.h"

#include <fmt/core.h>

#include "pipeline/lowering/frame_values.h"
#include "pipeline/lowering/sampler_names.h"

namespace tessera {
namespace {

/// A surface has the same properties in all its passes. So in those that draw the frame's textures, it may well name
/// one that is not finished, and then reads its default.
bool draws_a_frame_texture(const ShaderPass& pass) {
    return pass.tag == tag::shadow_caster || pass.tag == tag::depth_normals || pass.tag == tag::motion_vectors;
}

/// What a table holds under a property's name or one of its aliases, or null.
template <class Table>
const typename Table::mapped_type* entry_for(const PropertyInfo& property, const Table& table) {
    auto found = table.find(property.name);
    for (size_t i = 0; found == table.end() && i < property.aliases.size(); ++i)
        found = table.find(property.aliases[i]);
    return found != table.end() ? &found->second : nullptr;
}

}  // namespace

bool asks_for_blit_source(std::span<const PropertyInfo> properties) {
    return std::ranges::count(properties, blit_source, &PropertyInfo::source) > 0;
}

const PropertyInfo* texture_measured_by(const PropertyInfo& size, std::span<const PropertyInfo> properties) {
    constexpr std::string_view suffix = "Resolution";
    if (size.type != PropertyType::vector2 || !size.name.ends_with(suffix)) return nullptr;
    const auto texture =
        std::ranges::find(properties, size.name.substr(0, size.name.size() - suffix.size()), &PropertyInfo::name);
    return texture != properties.end() && is_image(texture->type) ? &*texture : nullptr;
}

std::optional<Value> PropertyLookup::value_of(const PropertyInfo& property) const {
    std::optional<Value> value = given(property, times.now);
    if (const PropertyInfo* twin = value ? nullptr : present_twin_of(property)) value = given(*twin, times.previous);
    if (!value && (property.lacks_default || property.type == PropertyType::sampler)) value = last_resort(property);
    return value && is_resource(property.type) ? bound(property, *value) : value;
}

bool PropertyLookup::is_overridden(const PropertyInfo& property) const {
    return !property.is_automatic &&
           (entry_for(property, draw_values) != nullptr || entry_for(property, material.properties) != nullptr);
}

std::optional<Value> PropertyLookup::given(const PropertyInfo& property, double time) const {
    if (const Value* value = entry_for(property, draw_values)) return *value;
    if (const Keyframes* keys = entry_for(property, material.animated_properties))
        return value_at(*keys, time, property);
    if (const Value* value = entry_for(property, material.properties)) {
        const PlacementKeys* keys = entry_for(property, material.animated_placements);
        const auto* texture = std::get_if<TextureBinding>(value);
        return keys != nullptr && texture != nullptr ? keys->applied(*texture, time) : *value;
    }
    return property.source.empty() ? std::nullopt : from_frame(property, time);
}

std::optional<Value> PropertyLookup::from_frame(const PropertyInfo& property, double time) const {
    // The pipeline gives some of the frame's values for one draw only, such as a blit's source.
    if (const auto found = draw_values.find(property.source); found != draw_values.end()) return found->second;
    std::optional<Value> global = resources.names.global(property.source);
    if (const DerivedValue* derived = derived_value_for(property);
        derived != nullptr && (!global || derived->kind == DerivedValue::global)) {
        return fitted(derived->of({resources, draw_values, placement, pass.program->interface, times}), property);
    }
    const auto* target = global ? std::get_if<std::string>(&*global) : nullptr;
    if (!is_image(property.type)) {
        if (target != nullptr) return std::nullopt;  // A target called "color" is no value for a colour of that name.
        if (property.source == time_global && time != times.now) return time;
        return global && property.type == PropertyType::numbers ? fitted(*global, property) : global;
    }

    if (draws_a_frame_texture(pass)) return target != nullptr && is_drawn_to(*target) ? std::nullopt : global;
    const FrameValue* missing = global ? nullptr : find_frame_value(property.source);
    if (missing != nullptr && missing->table != nullptr) return missing->table();
    if (missing != nullptr && !missing->made_by.empty()) {
        throw Error(fmt::format(R"(the shader "{}" reads "{}", which is not there at this point; {})",
                                material.shader->name, property.source, missing->made_by));
    }
    return global;
}

std::optional<Value> PropertyLookup::last_resort(const PropertyInfo& property) const {
    const std::vector<PropertyInfo>& properties = pass.program->properties;
    if (property.type == PropertyType::sampler) {
        const PropertyInfo* named = texture_named_by(property, properties);
        if (named == nullptr) return sampler_spelt_by(property.name);
        const std::optional<Value> value = value_of(*named);
        const auto* texture = value ? std::get_if<TextureBinding>(&*value) : nullptr;
        return texture != nullptr ? std::optional<Value>(texture->sampler) : std::nullopt;
    }
    if (const PropertyInfo* measured = texture_measured_by(property, properties)) {
        const std::optional<Value> value = value_of(*measured);
        const auto* texture = value ? std::get_if<TextureBinding>(&*value) : nullptr;
        if (texture != nullptr && texture->image)
            return Vec2f(Vec2i{texture->image->width(), texture->image->height()});
    }
    const auto source = draw_values.find(blit_source);
    if (property.type != PropertyType::texture || source == draw_values.end() || asks_for_blit_source(properties))
        return std::nullopt;
    const auto first_unset = std::ranges::find_if(properties, [&](const PropertyInfo& it) {
        return it.type == PropertyType::texture && it.lacks_default && !given(it, times.now);
    });
    return first_unset->name == property.name ? std::optional(source->second) : std::nullopt;
}

const PropertyInfo* PropertyLookup::present_twin_of(const PropertyInfo& property) const {
    if (!property.name.starts_with(previous_prefix) || pass.tag != tag::motion_vectors) return nullptr;
    const std::vector<PropertyInfo>& properties = pass.program->properties;
    const auto twin = std::ranges::find(properties, property.name.substr(previous_prefix.size()), &PropertyInfo::name);
    return twin != properties.end() && twin->type == property.type ? &*twin : nullptr;
}

bool PropertyLookup::is_drawn_to(const std::string& target) const {
    const BoundTargets::Binding& binding = resources.bound.binding();
    const auto is_it = [&](const TargetRef& ref) {
        return resources.names.target_image(ref.name) == resources.names.target_image(target);
    };
    return std::ranges::any_of(binding.colors, is_it) ||
           (binding.depth && pass.state.depth_write && is_it(*binding.depth));
}

Value PropertyLookup::bound(const PropertyInfo& property, const Value& value) const {
    const bool written = is_written(property.type);
    if (const auto* buffer = std::get_if<std::shared_ptr<Buffer>>(&value))
        return written ? resources.buffers.to_write(*buffer) : resources.buffers.to_read(*buffer);
    const auto* name = std::get_if<std::string>(&value);
    if (name == nullptr && property.type == PropertyType::storage_image) {
        throw Error(fmt::format(R"("{}" is written, so it needs a target and no texture; a blit can fill that first)",
                                property.name));
    }
    if (name == nullptr) return value;

    if (is_buffer(property.type)) {
        const std::shared_ptr<Buffer> buffer = resources.names.buffer(*name);
        if (!buffer) throw Error(fmt::format(R"(no buffer and no global buffer is called "{}")", *name));
        return bound(property, buffer);
    }
    if (written) {
        resources.contents.to_write(*name);
        if (resources.names.image(*name).desc().samples > 1)
            throw Error(fmt::format(R"("{}" is multisampled, so only a draw can write it)", *name));
    }
    const bool feeds_back =
        !written && placement != nullptr && resources.contents.is_persistent(*name) && is_drawn_to(*name);
    return feeds_back ? resources.contents.to_sample_copy(*name) : resources.contents.to_sample(*name);
}

}  // namespace tessera
