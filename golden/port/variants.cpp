#include "golden/port/variants.h"

#include <cstring>

#include <fmt/format.h>

#include <tessera/core/host_math.h>
#include <tessera/pipeline/light_data.h>

namespace tessera::port {
namespace {

std::string texture_constants(const std::string& name, const TextureBinding& texture) {
    const bool plain =
        texture.image->width() == 1 && texture.image->height() == 1 && texture.image->format() == Format::rgba32f;
    Vec4f texel;
    if (plain) texture.image->read_row(0, {&texel, 1});
    const bool placed = texture.tiling != Vec2f{1, 1} || texture.offset != Vec2f() || texture.rotation != 0;
    const std::string sample = plain ? fmt::format("vec4({:#}, {:#}, {:#}, {:#})", texel.x, texel.y, texel.z, texel.w)
                               : placed ? fmt::format("texture({0}, {0}_placement * vec3(uv, 1))", name)
                                        : fmt::format("texture({}, uv)", name);
    return fmt::format("const bool {0}_is_flat = {1};\nuniform mat3x2 {0}_placement;\n#define sample_{0}(uv) {2}\n",
                       name, plain && texel.xy() == Vec2f(0.5f), sample);
}

/// `only` is the one light that the draw shades, or -1.
std::string light_constants(std::span<const std::byte> bytes, int only) {
    unsigned types = 0, shadows = 0, falloffs = 0, cookies = 0, cube_cookies = 0;
    for (size_t index = 0; index < bytes.size() / sizeof(LightData); ++index) {
        if (only >= 0 && index != static_cast<size_t>(only)) continue;
        LightData light;
        std::memcpy(static_cast<void*>(&light), &bytes[index * sizeof light], sizeof light);
        types |= 1U << light.type;
        shadows |= 1U << (light.shadow_view_count > 0 ? light.shadows : 0);
        falloffs |= 1U << light.falloff;
        if (light.cookie >= 0) (light.is(LightType::point) ? cube_cookies : cookies) |= 1U << light.cookie;
    }
    return fmt::format(
        "const int light_types = {}, light_shadows = {}, light_falloffs = {}, cookie_slots = {}, cube_cookie_slots = "
        "{};\n",
        types, shadows, falloffs, cookies, cube_cookies);
}

}  // namespace

std::string glsl_name(const PropertyInfo& property) {
    return (property.name == "texture" || property.name == "length" ? "own_" : "") + property.name;
}

std::array<Vec2f, 3> placement_of(const TextureBinding& texture) {
    const auto cosine = static_cast<float>(host::cos_degrees(texture.rotation)),
               sine = static_cast<float>(host::sin_degrees(texture.rotation));
    return {Vec2f{cosine, -sine} * texture.tiling.x, Vec2f{sine, cosine} * texture.tiling.y, texture.offset};
}

std::string variant_constants(const CommandList& list, Handle<Constants> constants, const Mesh* mesh) {
    const Program& program = list.program_of(constants);
    const void* values = list.bytes_of(constants).data();
    std::string text = fmt::format("const bool discards = {}, has_normals = {}, has_tangents = {};\n",
                                   program.discards(values), mesh != nullptr && !mesh->data().normals.empty(),
                                   mesh != nullptr && !mesh->data().tangents.empty());
    std::span<const std::byte> lights;
    int light_index = -1;
    for (const PropertyInfo& property : program.properties) {
        const std::string name = glsl_name(property);
        if (property.type == PropertyType::texture) {
            text += texture_constants(name, list[list.texture_of(constants, property)]);
        } else if (property.type == PropertyType::output_image) {
            text += fmt::format("const bool {}_is_srgb = {};\n", name,
                                list[list.texture_of(constants, property)].image->format() == Format::rgba8_srgb);
        } else if (property.type == PropertyType::buffer) {
            const Handle<Buffer> buffer = list.buffer_of(constants, property);
            text += fmt::format("const int {}_bytes = {};\n", name, buffer ? list[buffer].bytes().size() : 0);
            if (name == "lights" && buffer) lights = list[buffer].bytes();
        } else if (property.type == PropertyType::boolean) {
            text += fmt::format("const bool {} = {};\n", name, std::get<double>(property.load(values)) != 0);
        } else if (property.type == PropertyType::integer) {
            const auto number = static_cast<int>(std::get<double>(property.load(values)));
            if (name == "light_index") light_index = number;
            if (name != "light_index") text += fmt::format("const int {} = {};\n", name, number);
        }
    }
    return text + light_constants(lights, light_index);
}

}  // namespace tessera::port
