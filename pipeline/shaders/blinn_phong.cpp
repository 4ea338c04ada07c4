#include <tessera/pipeline/standard_shaders.h>
#include <tessera/pipeline/surface_shader.h>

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

}  // namespace

std::shared_ptr<const Shader> blinn_phong_shader() {
    return std::make_shared<const Shader>(
        surface_shader<BlinnPhong>("blinn_phong", "A matte surface with a highlight"));
}

}  // namespace tessera
