#include "scenes/models/gltf/materials.h"

#include <numbers>

#include <fmt/core.h>

#include <tessera/pipeline/textures.h>

#include "core/parallel/parallel.h"
#include "scenes/models/importers.h"

namespace tessera {
namespace {

float number_or(const tinygltf::Value& value, float otherwise) {
    return value.IsNumber() ? static_cast<float>(value.GetNumberAsDouble()) : otherwise;
}

Vec2f pair_or(const tinygltf::Value& value, Vec2f otherwise) {
    if (value.ArrayLen() != 2) return otherwise;
    return {number_or(value.Get(0), otherwise.x), number_or(value.Get(1), otherwise.y)};
}

Vec4f color_of(const std::vector<double>& factor, Vec4f color) {
    for (size_t c = 0; c < std::min<size_t>(factor.size(), 4); ++c)
        color[static_cast<int>(c)] = static_cast<float>(factor[c]);
    return color;
}

bool is_lit(const tinygltf::Material& material) { return !material.extensions.contains("KHR_materials_unlit"); }

Wrap wrap_of(int mode) {
    if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Wrap::clamp;
    return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::mirror : Wrap::repeat;
}

Sampler sampler_of(const tinygltf::Sampler& source) {
    Sampler sampler{.wrap = {wrap_of(source.wrapS), wrap_of(source.wrapT), Wrap::repeat}};
    if (source.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST) sampler.magnify = Filter::point;
    const auto minify_with = [&](Filter filter, MipFilter mip) {
        sampler.minify = filter;
        sampler.mip = mip;
        return sampler;
    };
    switch (source.minFilter) {
        case TINYGLTF_TEXTURE_FILTER_NEAREST: return minify_with(Filter::point, MipFilter::none);
        case TINYGLTF_TEXTURE_FILTER_LINEAR: return minify_with(Filter::linear, MipFilter::none);
        case TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_NEAREST: return minify_with(Filter::point, MipFilter::nearest);
        case TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_NEAREST: return minify_with(Filter::linear, MipFilter::nearest);
        case TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_LINEAR: return minify_with(Filter::point, MipFilter::linear);
        default: return sampler;
    }
}

}  // namespace

struct GltfMaterials::Map {
    const char* property;
    int second_uv_bit;
    bool holds_color;
    int texture, uv_set;
    const tinygltf::ExtensionMap* extensions;

    const tinygltf::Value& transform(const char* key) const {
        return extension_value(*extensions, "KHR_texture_transform", key);
    }
};

std::vector<GltfMaterials::Map> GltfMaterials::maps_of(const tinygltf::Material& material, bool lit) const {
    std::vector<Map> maps;
    const auto add = [&](const char* property, int bit, bool holds_color, const auto& texture) {
        if (texture.index >= 0 && document_.entry(document_.model().textures, texture.index, "textures").source >= 0)
            maps.push_back({property, bit, holds_color, texture.index, texture.texCoord, &texture.extensions});
    };
    add("main_tex", 1, true, material.pbrMetallicRoughness.baseColorTexture);
    if (!lit) return maps;
    add("metallic_roughness_map", 2, false, material.pbrMetallicRoughness.metallicRoughnessTexture);
    add("bump_map", 4, false, material.normalTexture);
    add("occlusion_map", 8, false, material.occlusionTexture);
    add("emission_map", 16, true, material.emissiveTexture);
    return maps;
}

GltfMaterials::GltfMaterials(const GltfDocument& document, const Registry& registry, ColorSpace space)
    : document_(document), registry_(registry), space_(space) {
    for (const tinygltf::Mesh& mesh : document.model().meshes) {
        for (const tinygltf::Primitive& primitive : mesh.primitives) {
            // A wrong index is refused where the primitive is read.
            const auto index = static_cast<size_t>(primitive.material);
            if (index >= document.model().materials.size()) continue;
            const tinygltf::Material& material = document.model().materials[index];
            at_place(document.place("materials", index), [&] {
                for (const Map& map : maps_of(material, is_lit(material))) images_.try_emplace(image_key(map));
            });
        }
    }
    std::vector<decltype(images_)::value_type*> wanted;
    for (auto& image : images_) wanted.push_back(&image);
    parallel_for(wanted.size(), [&](size_t task, int) {
        const auto [index, srgb] = wanted[task]->first;
        const Image file = document.image(index);
        wanted[task]->second = texture_from_files({&file, 1}, {.srgb = srgb});
    });
}

std::pair<int, bool> GltfMaterials::image_key(const Map& map) const {
    const int image = document_.entry(document_.model().textures, map.texture, "textures").source;
    at_place(document_.place("textures", map.texture),
             [&] { document_.entry(document_.model().images, image, "images"); });
    return {image, map.holds_color && space_ == ColorSpace::linear};
}

TextureBinding GltfMaterials::binding_of(const Map& map) const {
    const int sampler = document_.model().textures[map.texture].sampler;
    return {.image = images_.at(image_key(map)),
            .sampler =
                sampler < 0 ? Sampler() : sampler_of(document_.entry(document_.model().samplers, sampler, "samplers")),
            .tiling = pair_or(map.transform("scale"), {1, 1}),
            .offset = pair_or(map.transform("offset"), {0, 0}),
            .rotation = static_cast<float>(number_or(map.transform("rotation"), 0) * (180 / std::numbers::pi))};
}

Material GltfMaterials::convert(const tinygltf::Material& source, bool lit) const {
    lit = lit && is_lit(source);
    Material material{registry_.shader(lit ? "pbr" : "unlit")};
    PropertyValues& values = material.properties;

    int second_uv_maps = 0;
    for (const Map& map : maps_of(source, lit)) {
        const float uv_set = number_or(map.transform("texCoord"), static_cast<float>(map.uv_set));
        if (uv_set != 0 && uv_set != 1)
            throw Error(fmt::format("only the uv sets 0 and 1 can be used, not {}", uv_set));
        if (uv_set == 1) second_uv_maps |= map.second_uv_bit;
        values[map.property] = binding_of(map);
    }

    const tinygltf::PbrMetallicRoughness& pbr = source.pbrMetallicRoughness;
    values[lit ? "base_color" : "color"] = color_of(pbr.baseColorFactor, {1, 1, 1, 1});
    if (lit) {
        const float strength =
            number_or(extension_value(source.extensions, "KHR_materials_emissive_strength", "emissiveStrength"), 1);
        values["metallic"] = std::clamp(pbr.metallicFactor, 0.0, 1.0);
        values["roughness"] = std::clamp(pbr.roughnessFactor, 0.0, 1.0);
        values["bump_scale"] = source.normalTexture.scale;
        values["occlusion_strength"] = std::clamp(source.occlusionTexture.strength, 0.0, 1.0);
        values["emission"] = color_of(source.emissiveFactor, {}) * strength;
        values["second_uv_maps"] = second_uv_maps;
    } else {
        values["second_uv"] = second_uv_maps & 1;
    }

    if (source.alphaMode == "MASK") {
        values["alpha_cutoff"] = std::max(source.alphaCutoff, 0.0);
        material.queue = queue::alpha_test;
    }
    set_surface_state(material, source.alphaMode == "BLEND", source.doubleSided);
    return material;
}

std::shared_ptr<const Material> GltfMaterials::get(int index, bool lit) {
    std::shared_ptr<const Material>& material = materials_[{index, lit}];
    if (material) return material;
    const tinygltf::Material source =
        index < 0 ? tinygltf::Material() : document_.entry(document_.model().materials, index, "materials");
    return material = at_place(document_.place("materials", index),
                               [&] { return std::make_shared<const Material>(convert(source, lit)); });
}

}  // namespace tessera
