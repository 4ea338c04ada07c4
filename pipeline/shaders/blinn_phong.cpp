#include <tessera/pipeline/surface_shader.h>

#include "pipeline/shaders/stage_shaders.h"

namespace tessera {
namespace {

struct BlinnPhong {
    static constexpr LightingModel model = LightingModel::blinn_phong;

    Vec4f diffuse{1, 1, 1, 1};
    Vec3f specular{0, 0, 0}, emission{0, 0, 0};
    float gloss = 20, bump_scale = 1;
    Texture main_tex, bump_map, emission_map;

    static void declare(Properties<BlinnPhong>& properties) {
        properties.add("diffuse", &BlinnPhong::diffuse, "Multiplies the texture and the vertex colour").color();
        properties.add("main_tex", &BlinnPhong::main_tex, "The albedo and alpha");
        properties.add("specular", &BlinnPhong::specular, "The highlight's colour").color();
        properties.add("gloss", &BlinnPhong::gloss, "The highlight's exponent").range(8, 50);
        properties.add("bump_map", &BlinnPhong::bump_map, "A normal map, with green up").normal_map();
        properties.add("bump_scale", &BlinnPhong::bump_scale, "Scales the normal map's x and y");
        properties.add("emission", &BlinnPhong::emission, "The light that it gives off").color();
        properties.add("emission_map", &BlinnPhong::emission_map, "Multiplies the emission");
    }

    Surface surface(const SurfacePoint& at) const {
        const Vec4 base = main_tex.sample(at.uv) * diffuse * at.color;
        return {.albedo = base.rgb(),
                .alpha = base.w,
                .normal = at.bumped_normal(bump_map, at.uv, bump_scale),
                .specular = specular,
                .gloss = gloss,
                .emission = emission_map.sample(at.uv).rgb() * emission};
    }
};

/// The material of Wavefront's MTL files.
struct Mtl {
    static constexpr LightingModel model = LightingModel::blinn_phong;
    static constexpr bool lit_by_environment = true;

    BlinnPhong core;
    bool lit = true, halo = false;
    Texture specular_map, alpha_map;
    CameraInputs camera;

    static void declare(Properties<Mtl>& properties) {
        properties.include(&Mtl::core);
        properties.add("specular_map", &Mtl::specular_map, "Multiplies the highlight's colour").from("");
        properties.add("alpha_map", &Mtl::alpha_map, "Red multiplies alpha").data().from("");
        properties.add("halo", &Mtl::halo, "Whether alpha rises to 1 where the surface is seen edge-on").from("");
        properties.add("lit", &Mtl::lit, "If not, it shows its albedo and its emission").from("");
        properties.include(&Mtl::camera);
    }

    Surface surface(const SurfacePoint& at) const {
        Surface result = core.surface(at);
        result.specular *= specular_map.sample(at.uv).rgb();
        if (halo) result.alpha = 1 - abs(dot(at.normal, camera.towards_eye(at.position))) * (1 - result.alpha);
        result.alpha *= alpha_map.sample(at.uv).x;
        if (lit) return result;
        return {.albedo = {}, .alpha = result.alpha, .normal = at.normal, .emission = result.albedo + result.emission};
    }
};

}  // namespace

std::shared_ptr<const Shader> mtl_shader() {
    return std::make_shared<const Shader>(surface_shader<Mtl>(
        "mtl", "blinn_phong with the rest of an MTL file's maps, which the environment lights too"));
}

std::shared_ptr<const Shader> blinn_phong_shader() {
    return std::make_shared<const Shader>(
        surface_shader<BlinnPhong>("blinn_phong", "A matte surface with a highlight"));
}

}  // namespace tessera
