#include "effects/raindrops/distortion.h"

#include <tessera/pipeline/shader_inputs.h>

namespace tessera {
namespace {

struct Distortion {
    Texture bump_map, grab_texture;
    float strength = 50, sheen = 0;
    Vec2f scroll{0, 0};
    float time = 0;
    CameraInputs camera;
    ObjectInputs object;

    static void declare(Properties<Distortion>& properties) {
        properties.add("bump_map", &Distortion::bump_map, "A normal map, with green up; its alpha fades the effect")
            .normal_map();
        properties.add("strength", &Distortion::strength, "The largest shift in pixels, at a distance of 1");
        properties.add("scroll", &Distortion::scroll, "Moves the uv by this much each second");
        properties.add("sheen", &Distortion::sheen, "Darkens steep parts and adds a glint, as on water").range(0, 1);
        properties.add("grab_texture", &Distortion::grab_texture, "The copy of the target").automatic();
        properties.add("time", &Distortion::time, "In seconds").automatic();
        properties.include(&Distortion::camera);
        properties.include(&Distortion::object);
    }

    struct Varyings {
        Vec2 uv;
        Vec4 color;
    };

    Projected<Varyings> vertex(const Vertex& in) const {
        return {camera.to_clip(object.to_world(in).position), {in.uv + scroll * time, in.color}};
    }

    Vec4 fragment(const Fragment& at, const Varyings& in) const {
        const Vec4 texel = bump_map.sample(in.uv);
        const Vec3 normal = unpack_normal(texel);
        // v runs down, while the map's y is up. With the wrong sign a round drop would be a saddle.
        const Vec2 bump{normal.x, -normal.y};
        Vec3 color = grab_texture.sample(at.screen_uv - strength * bump * grab_texture.texel_size() / at.clip_w).rgb() *
                     in.color.rgb();
        if (sheen > 0) {
            const Float steepness = dot(bump, bump),
                        glint = 1 - smoothstep(0.05f, 0.3f, length(bump - Vec2f{-0.3f, -0.5f}));
            color = color * (1 - sheen * 0.85f * steepness * steepness) + sheen * 0.6f * glint * glint;
        }
        return {color, texel.w * in.color.w};
    }
};

}  // namespace

std::shared_ptr<const Shader> distortion_shader() {
    // Blended, since each quad would otherwise erase what others drew after a shared grab. The target keeps its alpha.
    RenderState state{.depth_write = false};
    state.set_blend({Blend::over().color, {BlendFactor::zero, BlendFactor::one}});
    return std::make_shared<const Shader>(
        Shader{"distortion",
               "Bends what lies behind it: heat haze, refraction, drops",
               {{.program = make_program<Distortion>("distortion"), .state = state, .grab = ""}},
               queue::transparent});
}

}  // namespace tessera
