// Where each of a glTF material's numbers and textures stands in the file, and the shader's property that it becomes.
// A path is also the end of the pointer that animates it.
#pragma once

#include <numbers>
#include <string_view>

#include <tessera/core/vector.h>

namespace tessera::gltf {

/// Which materials have a key.
enum class Workflow : uint8_t {
    core,
    metallic_roughness,
    layer,  ///< It needs `pbr_layered`.
    /// In place of metallic-roughness. These come last, since they replace what the layers say.
    specular_glossiness,
};

struct FactorKey {
    Workflow workflow;
    std::string_view path;
    const char* property;
    int components;
    float otherwise;
    float lowest = 0, highest = 1;  ///< For a single number.
    float scale = 1;                ///< From the file's unit to the property's.
};

struct MapKey {
    Workflow workflow;
    std::string_view path;
    const char* property;
    /// A map that is read for its alpha counts too, since it mostly shares an image with one that holds colours.
    bool holds_color;
};

inline constexpr float unbounded = 1e30f, degrees_per_radian = 180 / std::numbers::pi_v<float>;

#define EXTENSION(name) "extensions/KHR_materials_" name

inline constexpr FactorKey factor_keys[] = {
    {Workflow::core, "normalTexture/scale", "bump_scale", 1, 1, -unbounded, unbounded},
    {Workflow::core, "occlusionTexture/strength", "occlusion_strength", 1, 1},
    {Workflow::core, "emissiveFactor", "emission", 3, 0},
    {Workflow::core, EXTENSION("emissive_strength/emissiveStrength"), "emission_strength", 1, 1, 0, unbounded},
    {Workflow::core, "alphaCutoff", "alpha_cutoff", 1, 0.5f, 0, unbounded},
    {Workflow::metallic_roughness, "pbrMetallicRoughness/baseColorFactor", "base_color", 4, 1},
    {Workflow::metallic_roughness, "pbrMetallicRoughness/metallicFactor", "metallic", 1, 1},
    {Workflow::metallic_roughness, "pbrMetallicRoughness/roughnessFactor", "roughness", 1, 1},
    {Workflow::layer, EXTENSION("ior/ior"), "ior", 1, 1.5f, 0, unbounded},
    {Workflow::layer, EXTENSION("specular/specularFactor"), "specular", 1, 1},
    {Workflow::layer, EXTENSION("specular/specularColorFactor"), "specular_color", 3, 1},
    {Workflow::layer, EXTENSION("clearcoat/clearcoatFactor"), "clearcoat", 1, 0},
    {Workflow::layer, EXTENSION("clearcoat/clearcoatRoughnessFactor"), "clearcoat_roughness", 1, 0},
    {Workflow::layer, EXTENSION("clearcoat/clearcoatNormalTexture/scale"), "clearcoat_bump_scale", 1, 1, -unbounded,
     unbounded},
    {Workflow::layer, EXTENSION("sheen/sheenColorFactor"), "sheen_color", 3, 0},
    {Workflow::layer, EXTENSION("sheen/sheenRoughnessFactor"), "sheen_roughness", 1, 0},
    {Workflow::layer, EXTENSION("iridescence/iridescenceFactor"), "iridescence", 1, 0},
    {Workflow::layer, EXTENSION("iridescence/iridescenceIor"), "iridescence_ior", 1, 1.3f, 1, unbounded},
    {Workflow::layer, EXTENSION("iridescence/iridescenceThicknessMinimum"), "iridescence_thinnest", 1, 100, 0,
     unbounded},
    {Workflow::layer, EXTENSION("iridescence/iridescenceThicknessMaximum"), "iridescence_thickest", 1, 400, 0,
     unbounded},
    {Workflow::layer, EXTENSION("anisotropy/anisotropyStrength"), "anisotropy", 1, 0},
    {Workflow::layer, EXTENSION("anisotropy/anisotropyRotation"), "anisotropy_rotation", 1, 0, -unbounded, unbounded,
     degrees_per_radian},
    {Workflow::layer, EXTENSION("diffuse_transmission/diffuseTransmissionFactor"), "diffuse_transmission", 1, 0},
    {Workflow::layer, EXTENSION("diffuse_transmission/diffuseTransmissionColorFactor"), "diffuse_transmission_color", 3,
     1},
    {Workflow::layer, EXTENSION("transmission/transmissionFactor"), "transmission", 1, 0},
    {Workflow::layer, EXTENSION("volume/thicknessFactor"), "thickness", 1, 0, 0, unbounded},
    {Workflow::layer, EXTENSION("volume/attenuationColor"), "attenuation_color", 3, 1},
    {Workflow::layer, EXTENSION("volume/attenuationDistance"), "attenuation_distance", 1, 0, 0, unbounded},
    {Workflow::layer, EXTENSION("dispersion/dispersion"), "dispersion", 1, 0, 0, unbounded},
    {Workflow::specular_glossiness, EXTENSION("pbrSpecularGlossiness/diffuseFactor"), "base_color", 4, 1},
    {Workflow::specular_glossiness, EXTENSION("pbrSpecularGlossiness/specularFactor"), "specular_color", 3, 1},
    {Workflow::specular_glossiness, EXTENSION("pbrSpecularGlossiness/glossinessFactor"), "glossiness", 1, 1}};

inline constexpr MapKey map_keys[] = {
    {Workflow::metallic_roughness, "pbrMetallicRoughness/baseColorTexture/", "main_tex", true},
    {Workflow::metallic_roughness, "pbrMetallicRoughness/metallicRoughnessTexture/", "metallic_roughness_map", false},
    {Workflow::core, "normalTexture/", "bump_map", false},
    {Workflow::core, "occlusionTexture/", "occlusion_map", false},
    {Workflow::core, "emissiveTexture/", "emission_map", true},
    {Workflow::layer, EXTENSION("specular/specularTexture/"), "specular_map", true},
    {Workflow::layer, EXTENSION("specular/specularColorTexture/"), "specular_color_map", true},
    {Workflow::layer, EXTENSION("clearcoat/clearcoatTexture/"), "clearcoat_map", false},
    {Workflow::layer, EXTENSION("clearcoat/clearcoatRoughnessTexture/"), "clearcoat_roughness_map", false},
    {Workflow::layer, EXTENSION("clearcoat/clearcoatNormalTexture/"), "clearcoat_bump_map", false},
    {Workflow::layer, EXTENSION("sheen/sheenColorTexture/"), "sheen_color_map", true},
    {Workflow::layer, EXTENSION("sheen/sheenRoughnessTexture/"), "sheen_roughness_map", true},
    {Workflow::layer, EXTENSION("iridescence/iridescenceTexture/"), "iridescence_map", false},
    {Workflow::layer, EXTENSION("iridescence/iridescenceThicknessTexture/"), "iridescence_thickness_map", false},
    {Workflow::layer, EXTENSION("anisotropy/anisotropyTexture/"), "anisotropy_map", false},
    {Workflow::layer, EXTENSION("diffuse_transmission/diffuseTransmissionTexture/"), "diffuse_transmission_map", true},
    {Workflow::layer, EXTENSION("diffuse_transmission/diffuseTransmissionColorTexture/"),
     "diffuse_transmission_color_map", true},
    {Workflow::layer, EXTENSION("transmission/transmissionTexture/"), "transmission_map", false},
    {Workflow::layer, EXTENSION("volume/thicknessTexture/"), "thickness_map", false},
    {Workflow::specular_glossiness, EXTENSION("pbrSpecularGlossiness/diffuseTexture/"), "main_tex", true},
    {Workflow::specular_glossiness, EXTENSION("pbrSpecularGlossiness/specularGlossinessTexture/"), "specular_color_map",
     true},
    {Workflow::specular_glossiness, EXTENSION("pbrSpecularGlossiness/specularGlossinessTexture/"), "glossiness_map",
     true}};

#undef EXTENSION

}  // namespace tessera::gltf
