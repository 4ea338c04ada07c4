// The text of `tessera shaders`, made from the declarations of properties.
#include <cmath>

#include <fmt/format.h>

#include <tessera/pipeline/registry.h>

#include "core/support/spelling.h"

namespace tessera {
namespace {

std::string default_text(const PropertyInfo& property, const void* defaults) {
    if (is_sampled(property.type)) return std::string(default_texture_names[static_cast<int>(property.fallback)]);
    if (is_resource(property.type)) return "none";

    const Value value = property.load(defaults);
    if (const auto* name = std::get_if<std::string>(&value)) return *name;
    if (const auto* number = std::get_if<double>(&value)) {
        return property.type == PropertyType::boolean ? fmt::format("{}", *number != 0)
                                                      : fmt::format("{}", static_cast<float>(*number));
    }
    if (const auto* numbers = std::get_if<std::vector<double>>(&value)) {
        const std::vector<float> shown(numbers->begin(),
                                       numbers->begin() + std::min<ptrdiff_t>(std::ssize(*numbers), 4));
        return fmt::format("[{}{}]", fmt::join(shown, ", "), shown.size() < numbers->size() ? ", ..." : "");
    }
    const auto* vector = std::get_if<Vec4f>(&value);
    if (vector == nullptr) return "identity";
    const float components[] = {vector->x, vector->y, vector->z, vector->w};
    return fmt::format("[{}]", fmt::join(components, components + info(property.type).components, ", "));
}

std::string property_line(const PropertyInfo& property, const void* defaults) {
    std::string limits;
    if (property.type == PropertyType::choice) {
        limits = fmt::format(" ({})", fmt::join(property.choice_names, ", "));
    } else if (const ListSetting* list = ListSetting::of(property)) {
        for (const PropertyInfo& member : list->members)
            limits += fmt::format("\n      {:<19} {:<33} {}", member.name, member.type_name(), member.help);
    } else if (std::isfinite(property.highest)) {
        limits = fmt::format(" ({} to {})", static_cast<float>(property.lowest), static_cast<float>(property.highest));
    } else if (std::isfinite(property.lowest)) {
        limits = fmt::format(" (at least {})", static_cast<float>(property.lowest));
    }
    return fmt::format("  {:<23} {:<13} {:<19} {}{}\n", property.name,
                       property.is_color ? "color" : property.type_name(), default_text(property, defaults),
                       property.help, limits);
}

std::string describe_one(const char* kind, const std::shared_ptr<const Shader>& shader) {
    std::vector<std::string_view> tags, listed;
    std::string lines;
    for (const ShaderPass& pass : shader->passes) {
        tags.emplace_back(pass.tag);
        for (const PropertyInfo& property : pass.program->properties) {
            if (property.is_automatic || std::ranges::count(listed, property.name) > 0) continue;
            listed.emplace_back(property.name);
            lines += property_line(property, pass.program->default_constants.data());
        }
    }
    return fmt::format("{} {}: {}\n  (queue {}; passes: {})\n{}", kind, shader->name, shader->help, shader->queue,
                       fmt::join(tags, ", "), lines);
}

template <class Product>
std::string describe_one(const char* kind, const Factory<Product>& factory) {
    std::string text = fmt::format("{} {}: {}\n", kind, factory.name, factory.help);
    for (const PropertyInfo& property : factory.properties) text += property_line(property, factory.defaults.get());
    return text;
}

}  // namespace

std::string Registry::describe(std::string_view name) const {
    std::vector<std::string> sections, known;
    const auto add_table = [&](const char* kind, const auto& table) {
        for (const auto& [key, entry] : table) {
            known.push_back(key);
            if (name.empty() || key == name) sections.push_back(describe_one(kind, entry));
        }
    };
    add_table("shader", shaders_);
    add_table("feature", features_);
    add_table("mesh", meshes_);
    add_table("texture", textures_);
    if (sections.empty()) throw Error(unknown_name("shader, feature or generator", name, known));
    return fmt::format("{}", fmt::join(sections, "\n"));
}

}  // namespace tessera
