#include "pipeline/lowering/property_lookup.h"

#include <fmt/core.h>

namespace tessera {

std::optional<Value> PropertyLookup::value_of(const PropertyInfo& property) const {
    const std::optional<Value> value = given(property);
    return value && is_resource(property.type) ? bound(property, *value) : value;
}

std::optional<Value> PropertyLookup::given(const PropertyInfo& property) const {
    if (const auto found = draw_values.find(property.name); found != draw_values.end()) return found->second;
    if (const auto found = material.animated_properties.find(property.name);
        found != material.animated_properties.end()) {
        return value_at(found->second, time, property);
    }
    if (const auto found = material.properties.find(property.name); found != material.properties.end())
        return found->second;

    if (property.source.empty()) return std::nullopt;
    // The pipeline gives some of the frame's values for one draw only, such as a blit's source.
    if (const auto found = draw_values.find(property.source); found != draw_values.end()) return found->second;
    std::optional<Value> global = resources.names.global(property.source);
    // A target called "color" is no value for a colour of that name.
    if (global && std::holds_alternative<std::string>(*global) && !is_image(property.type)) return std::nullopt;
    return global;
}

Value PropertyLookup::bound(const PropertyInfo& property, const Value& value) const {
    const bool written = is_written(property.type);
    if (const auto* buffer = std::get_if<std::shared_ptr<Buffer>>(&value))
        return written ? resources.buffers.to_write(*buffer) : resources.buffers.to_read(*buffer);
    const auto* name = std::get_if<std::string>(&value);
    if (name == nullptr) return value;

    if (info(property.type).kind == PropertyKind::buffer) {
        const std::shared_ptr<Buffer> buffer = resources.names.buffer(*name);
        if (!buffer) throw Error(fmt::format(R"(no buffer and no global buffer is called "{}")", *name));
        return bound(property, buffer);
    }
    if (written) {
        resources.contents.to_write(*name);
        if (resources.names.image(*name).desc().samples > 1)
            throw Error(fmt::format(R"("{}" is multisampled, so only a draw can write it)", *name));
    }
    return resources.contents.to_sample(*name);
}

}  // namespace tessera
