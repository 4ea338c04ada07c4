// Shaders that do nothing to their vertices, for scenes that exercise the device itself.
#include <tessera/raster/shader.h>

#include "pipeline/shaders/stage_shaders.h"

namespace tessera {
namespace {

template <class MainTexture>
struct Passthrough {
    MainTexture main_tex;
    float alpha_cutoff = 0;

    static void declare(Properties<Passthrough>& properties) {
        properties.add("main_tex", &Passthrough::main_tex, "Multiplies the vertex colour");
        properties.add("alpha_cutoff", &Passthrough::alpha_cutoff, "Discards where alpha is below this");
    }

    struct Varyings {
        Vec4 color;
        typename MainTexture::Coordinates uv;
    };
    struct Outputs {
        Vec4 color, uv;
    };

    static Projected<Varyings> vertex(const Vertex& in) {
        if constexpr (std::is_same_v<MainTexture, TextureCube>) {
            return {in.position, {in.color, in.uvw}};
        } else {
            return {in.position, {in.color, in.uv}};
        }
    }

    bool discards() const { return alpha_cutoff > 0; }

    Outputs fragment(Fragment& at, const Varyings& in) const {
        const Vec4 color = in.color * main_tex.sample(in.uv);
        if (discards()) at.discard(color.w < alpha_cutoff);
        return {color, {in.uv.x, in.uv.y, 0, 1}};
    }
};

}  // namespace

std::shared_ptr<const Shader> passthrough_shader() {
    return make_shader(make_program<Passthrough<Texture>>("passthrough"),
                       "Takes positions in clip space. Target 0 gets the colour, and target 1 (u, v, 0, 1)");
}

std::shared_ptr<const Shader> passthrough_cube_shader() {
    return make_shader(make_program<Passthrough<TextureCube>>("passthrough_cube"),
                       "passthrough with a cube map, and a uv of three numbers");
}

}  // namespace tessera
