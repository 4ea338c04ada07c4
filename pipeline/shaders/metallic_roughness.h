#pragma once

#include <tessera/pipeline/surface_shader.h>

#include "pipeline/shaders/pbr_maps.h"

namespace tessera {
inline namespace TESSERA_ISA {

/// The material of glTF 2.0, with its defaults.
struct MetallicRoughness {
    static constexpr LightingModel model = LightingModel::metallic_roughness;

    Vec4f base_color{1, 1, 1, 1};
    Vec3f emission{0, 0, 0};
    float metallic = 1, roughness = 1, bump_scale = 1, occlusion_strength = 1, emission_strength = 1;
    int second_uv_maps = 0;
    Texture main_tex, metallic_roughness_map, bump_map, occlusion_map, emission_map;

    static void declare(Properties<MetallicRoughness>& properties) {
        using Self = MetallicRoughness;
        properties.add("base_color", &Self::base_color, "Multiplies the texture and the vertex colour").color();
        properties.add("main_tex", &Self::main_tex, "The base colour and alpha");
        properties.add("metallic", &Self::metallic, "0 for a dielectric, 1 for a metal").range(0, 1);
        properties.add("roughness", &Self::roughness, "0 for a mirror, 1 for matte").range(0, 1);
        properties
            .add("metallic_roughness_map", &Self::metallic_roughness_map,
                 "Blue multiplies metallic, and green roughness")
            .data();
        properties.add("bump_map", &Self::bump_map, "A normal map, with green up").normal_map();
        properties.add("bump_scale", &Self::bump_scale, "Scales the normal map's x and y");
        properties.add("occlusion_map", &Self::occlusion_map, "Red dims the ambient light").data();
        properties.add("occlusion_strength", &Self::occlusion_strength, "How much of the occlusion applies")
            .range(0, 1);
        properties.add("emission", &Self::emission, "The light that it gives off").color();
        properties.add("emission_map", &Self::emission_map, "Multiplies the emission");
        properties.add("emission_strength", &Self::emission_strength, "So does this").range(0).from("");
        properties
            .add("second_uv_maps", &Self::second_uv_maps,
                 "The maps that use the second uv set: the sum of main 1, metallic-roughness 2, bump 4, occlusion 8, "
                 "emission 16; further bits are for layers")
            .range(0, (1 << std::size(pbr_maps)) - 1);
    }

    const Vec2& uv_of(PbrMap map, const SurfacePoint& at) const {
        return (second_uv_maps & map.bit) != 0 ? at.second_uv : at.uv;
    }

    Vec4 base_at(const SurfacePoint& at) const {
        return main_tex.sample(uv_of("main_tex", at)) * base_color * at.color;
    }

    /// Metallic in x, and roughness in y.
    Vec2 finish_at(const SurfacePoint& at) const {
        const Vec4 texel = metallic_roughness_map.sample(uv_of("metallic_roughness_map", at));
        return {texel.z * metallic, texel.y * roughness};
    }

    Surface surface_of(const Vec4& base, const Vec2& finish, const SurfacePoint& at) const {
        return {.albedo = base.rgb() * (1 - finish.x),
                .alpha = base.w,
                .normal = at.bumped_normal(bump_map, uv_of("bump_map", at), bump_scale),
                .specular = mix(dielectric_reflectance, base.rgb(), finish.x),
                .roughness = finish.y,
                .emission = emission_map.sample(uv_of("emission_map", at)).rgb() * (emission * emission_strength),
                .occlusion = mix(1.0f, occlusion_map.sample(uv_of("occlusion_map", at)).x, occlusion_strength)};
    }

    Surface surface(const SurfacePoint& at) const { return surface_of(base_at(at), finish_at(at), at); }
};

}  // namespace TESSERA_ISA
}  // namespace tessera
