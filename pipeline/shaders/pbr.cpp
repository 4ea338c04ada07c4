#include <tessera/pipeline/standard_shaders.h>
#include <tessera/pipeline/surface_shader.h>

namespace tessera {
namespace {

/// The material of glTF 2.0, with its defaults.
struct MetallicRoughness {
    static constexpr LightingModel model = LightingModel::metallic_roughness;
    static constexpr float dielectric_reflectance = 0.04f;

    Vec4f base_color{1, 1, 1, 1};
    Vec3f emission{0, 0, 0};
    float metallic = 1, roughness = 1, bump_scale = 1, occlusion_strength = 1;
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
        properties
            .add("second_uv_maps", &Self::second_uv_maps,
                 "The maps that use the second uv set: the sum of main 1, metallic-roughness 2, bump 4, occlusion 8, "
                 "emission 16")
            .range(0, 31);
    }

    Surface surface(const SurfacePoint& at) const {
        const auto uv = [&](int map) -> const Vec2& { return (second_uv_maps & map) != 0 ? at.second_uv : at.uv; };
        const Vec4 base = main_tex.sample(uv(1)) * base_color * at.color;
        const Vec4 finish = metallic_roughness_map.sample(uv(2));
        const Float metal = finish.z * metallic;
        return {.albedo = base.rgb() * (1 - metal),
                .alpha = base.w,
                .normal = at.bumped_normal(bump_map, uv(4), bump_scale),
                .specular = mix(dielectric_reflectance, base.rgb(), metal),
                .roughness = finish.y * roughness,
                .emission = emission_map.sample(uv(16)).rgb() * emission,
                .occlusion = mix(1.0f, occlusion_map.sample(uv(8)).x, occlusion_strength)};
    }
};

}  // namespace

std::shared_ptr<const Shader> pbr_shader() {
    return std::make_shared<const Shader>(
        surface_shader<MetallicRoughness>("pbr", "glTF's metallic-roughness material"));
}

}  // namespace tessera
