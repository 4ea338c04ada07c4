#include "scenes/models/gltf/materials.h"

#include <numbers>

#include <fmt/core.h>

namespace tessera::gltf {
namespace {

Wrap read_wrap(const Members& sampler, const char* key) {
    enum { repeat = 10497, clamp_to_edge = 33071, mirrored_repeat = 33648 };
    const int mode = sampler.constant(key, {repeat, clamp_to_edge, mirrored_repeat}).value_or(repeat);
    return mode == clamp_to_edge ? Wrap::clamp : mode == mirrored_repeat ? Wrap::mirror : Wrap::repeat;
}

Sampler read_sampler(const Members& entry) {
    // A double name gives the filter within a mip level, and then that between levels.
    enum { nearest = 9728, linear, nearest_nearest = 9984, linear_nearest, nearest_linear, linear_linear };
    const auto filter = [&](const char* key) {
        return entry.constant(key, {nearest, linear, nearest_nearest, linear_nearest, nearest_linear, linear_linear})
            .value_or(linear_linear);
    };
    const Filter magnify = filter("magFilter") == nearest ? Filter::point : Filter::linear;
    const std::array wrap{read_wrap(entry, "wrapS"), read_wrap(entry, "wrapT"), Wrap::repeat};
    switch (filter("minFilter")) {
        case nearest: return {magnify, Filter::point, MipFilter::none, wrap};
        case linear: return {magnify, Filter::linear, MipFilter::none, wrap};
        case nearest_nearest: return {magnify, Filter::point, MipFilter::nearest, wrap};
        case linear_nearest: return {magnify, Filter::linear, MipFilter::nearest, wrap};
        case nearest_linear: return {magnify, Filter::point, MipFilter::linear, wrap};
        default: return {magnify, Filter::linear, MipFilter::linear, wrap};
    }
}

/// Adds the map, unless it names no texture.
void read_map(const Members& map, const char* property, int second_uv_bit, bool holds_color, MaterialEntry& material) {
    const Members transform = map.extension("KHR_texture_transform");
    const auto radians = static_cast<float>(transform.number("rotation", 0));
    const TextureBinding placed{.tiling = transform.floats<Vec2f>("scale").value_or(Vec2f(1)),
                                .offset = transform.floats<Vec2f>("offset").value_or(Vec2f()),
                                .rotation = static_cast<float>(radians * (180 / std::numbers::pi))};
    const int uv_set = transform.natural("texCoord", map.natural("texCoord"));
    if (const std::optional<int> texture = map.reference("index"))
        material.maps.push_back({property, second_uv_bit, holds_color, *texture, uv_set, placed});
}

double read_share(const Members& owner, const char* key) { return std::clamp(owner.number(key, 1), 0.0, 1.0); }

MaterialEntry read_material(const Members& source) {
    const Members pbr = source.object("pbrMetallicRoughness"), normals = source.object("normalTexture"),
                  occlusion = source.object("occlusionTexture");
    const auto strength =
        static_cast<float>(source.extension("KHR_materials_emissive_strength").number("emissiveStrength", 1));
    const Vec4f emission = Vec4f{source.floats<Vec3f>("emissiveFactor").value_or(Vec3f()), 0} * strength;

    MaterialEntry material{.values = {{"base_color", pbr.floats<Vec4f>("baseColorFactor").value_or(Vec4f(1))},
                                      {"metallic", read_share(pbr, "metallicFactor")},
                                      {"roughness", read_share(pbr, "roughnessFactor")},
                                      {"bump_scale", normals.number("scale", 1)},
                                      {"occlusion_strength", read_share(occlusion, "strength")},
                                      {"emission", emission}},
                           .unlit = static_cast<bool>(source.extension("KHR_materials_unlit")),
                           .emits = emission != Vec4f(),
                           .double_sided = source.boolean("doubleSided"),
                           .alpha_cutoff = std::max(source.number("alphaCutoff", 0.5), 0.0)};
    read_map(pbr.object("baseColorTexture"), "main_tex", 1, true, material);
    read_map(pbr.object("metallicRoughnessTexture"), "metallic_roughness_map", 2, false, material);
    read_map(normals, "bump_map", 4, false, material);
    read_map(occlusion, "occlusion_map", 8, false, material);
    read_map(source.object("emissiveTexture"), "emission_map", 16, true, material);
    if (const std::optional<Node> mode = source.find("alphaMode"))
        material.alpha_mode = mode->choice<MaterialEntry::AlphaMode>("alpha mode", {"OPAQUE", "MASK", "BLEND"});
    return material;
}

}  // namespace

Materials::Materials(Document& document, const Buffers& buffers, const Import& context)
    : document_(document),
      buffers_(buffers),
      context_(context),
      samplers_(document.root(), "samplers", read_sampler),
      textures_(document.root(), "textures",
                [](const Members& texture) {
                    const std::optional<int> source = texture.reference("source");
                    return TextureEntry{source ? source : texture.extension("MSFT_texture_dds").reference("source"),
                                        texture.reference("sampler")};
                }),
      entries_(document.root(), "materials", read_material) {}

/// Is false if the map's texture has no image.
bool Materials::add_map(const MapEntry& map, Material& material) {
    const TextureEntry& texture = textures_[map.texture];
    if (!texture.image) {
        document_.warn({document_.path().string()}, "a texture without a source is ignored");
        return false;
    }
    if (map.uv_set > 1) throw Error(fmt::format("only the uv sets 0 and 1 can be used, not {}", map.uv_set));
    auto& binding = std::get<TextureBinding>(material.properties[map.property] = map.placed);
    if (texture.sampler) binding.sampler = samplers_[*texture.sampler];
    wanted_.add(binding, at_place(textures_.place(map.texture), [&] { return buffers_.image(*texture.image); }),
                map.holds_color && context_.options.color_space == ColorSpace::linear,
                map.property == std::string_view("bump_map"));
    return true;
}

std::shared_ptr<const Material> Materials::convert(const MaterialEntry& entry, bool lit) {
    const auto material = std::make_shared<Material>(Material{context_.registry.shader(lit ? "pbr" : "unlit")});
    PropertyValues& values = material->properties;
    values = lit ? entry.values : PropertyValues{{"color", entry.values.at("base_color")}};

    int second_uv_maps = 0;
    for (const MapEntry& map : entry.maps) {
        if (!lit && map.property != std::string_view("main_tex")) continue;
        if (add_map(map, *material) && map.uv_set == 1) second_uv_maps |= map.second_uv_bit;
    }
    values[lit ? "second_uv_maps" : "second_uv"] = second_uv_maps;

    if (entry.alpha_mode == MaterialEntry::AlphaMode::mask) {
        values["alpha_cutoff"] = entry.alpha_cutoff;
        material->queue = queue::alpha_test;
    }
    set_surface_state(*material, entry.alpha_mode == MaterialEntry::AlphaMode::blend, entry.double_sided);
    return material;
}

std::shared_ptr<const Material> Materials::get(std::optional<int> index, bool lit) {
    std::shared_ptr<const Material>& material = converted_[{index, lit}];
    if (material) return material;
    if (!index) return material = convert(read_material({}), lit);
    const MaterialEntry& entry = entries_[*index];
    const Place place = entries_.place(*index);
    if (!lit && !entry.unlit && entry.emits)
        document_.warn(place, "emission is ignored on lines and points without normals");
    return material = at_place(place, [&] { return convert(entry, lit && !entry.unlit); });
}

}  // namespace tessera::gltf
