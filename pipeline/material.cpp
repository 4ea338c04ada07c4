#include <algorithm>
#include <cmath>
#include <unordered_set>

#include <tessera/pipeline/material.h>

namespace tessera {

Value value_at(const Keyframes& keys, double time, const PropertyInfo& property) {
    const Vec4f value = keys.at(time);
    if (property.type == PropertyType::numbers && property.layout.type != NumberType::real)
        return Vec4f{std::floor(value.x), std::floor(value.y), std::floor(value.z), std::floor(value.w)};
    if (info(property.type).components != 1) return value;
    // Rounding between two keys must not leave the range that both keep to.
    return std::clamp<double>(property.type == PropertyType::number ? value.x : std::floor(value.x), property.lowest,
                              property.highest);
}

TextureBinding PlacementKeys::applied(TextureBinding texture, double time) const {
    if (tiling) texture.tiling = tiling->at(time).xy();
    if (offset) texture.offset = offset->at(time).xy();
    if (rotation) texture.rotation = rotation->at(time).x;
    return texture;
}

bool Shader::has_pass(std::string_view pass_tag) const {
    return std::ranges::any_of(passes, [&](const ShaderPass& pass) { return pass.is_called(pass_tag); });
}

std::vector<PropertyInfo> Shader::properties() const {
    std::vector<PropertyInfo> all;
    std::unordered_set<std::string_view> names;
    for (const ShaderPass& pass : passes) {
        for (const PropertyInfo& property : pass.program->properties) {
            if (!property.is_automatic && names.insert(property.name).second) all.push_back(property);
        }
    }
    return all;
}

}  // namespace tessera
