#include <tessera/pipeline/standard_shaders.h>
#include <tessera/pipeline/surface_shader.h>

namespace tessera {
namespace {

struct Unlit {
    static constexpr LightingModel model = LightingModel::unlit;
    static constexpr bool uvs_and_color_only = true;

    Vec4f color{1, 1, 1, 1};
    Texture main_tex;
    bool second_uv = false;

    static void declare(Properties<Unlit>& properties) {
        properties.add("color", &Unlit::color, "Multiplies the texture and the vertex colour").color();
        properties.add("main_tex", &Unlit::main_tex, "The colour and alpha");
        properties.add("second_uv", &Unlit::second_uv, "Whether the texture is read at the second uv set");
    }

    Surface surface(const SurfacePoint& at) const {
        const Vec4 base = main_tex.sample(second_uv ? at.second_uv : at.uv) * color * at.color;
        return {.albedo = base.rgb(), .alpha = base.w};
    }
};

}  // namespace

std::shared_ptr<const Shader> unlit_shader() {
    return std::make_shared<const Shader>(surface_shader<Unlit>("unlit", "A colour or a texture, without lighting"));
}

}  // namespace tessera
