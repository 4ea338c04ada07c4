#include <tessera/pipeline/shader_inputs.h>

#include "pipeline/shaders/stage_shaders.h"

namespace tessera {
namespace {

struct Copy : FullScreenShader {
    Texture main_tex;

    static void declare(Properties<Copy>& properties) { properties.add("main_tex", &Copy::main_tex, "The source"); }

    Vec4 fragment(const Fragment& at, const Varyings& /*in*/) const { return main_tex.sample(at); }
};

struct SeparableBlur : Copy {
    Vec4f offsets{0, 0, 0, 0};

    static void declare(Properties<SeparableBlur>& properties) {
        properties.inherit<Copy>();
        properties.add("offsets", &SeparableBlur::offsets, "In x and y, the step from one tap to the next, in uv");
    }

    Vec4 fragment(const Fragment& at, const Varyings& /*in*/) const {
        constexpr float weights[] = {0.05f, 0.10f, 0.15f, 0.40f, 0.15f, 0.10f, 0.05f};
        Vec4 sum;

#pragma GCC unroll 7
        for (int k = -3; k <= 3; ++k) sum += main_tex.sample(at, offsets.xy() * static_cast<float>(k)) * weights[k + 3];
        return sum;
    }
};

/// A camera's colour is premultiplied while it is drawn, and straight in the end.
struct StraightAlpha : Copy {
    Vec4 fragment(const Fragment& at, const Varyings& /*in*/) const {
        const Vec4 color = main_tex.sample(at);
        const Float alpha = saturate(color.w);
        return {when(
                    alpha < 1, [&] { return select(alpha > 0, color.rgb() / alpha, 0); }, color.rgb()),
                alpha};
    }
};

struct ShowDepth : Copy {
    float range = 0;
    CameraInputs camera;

    static void declare(Properties<ShowDepth>& properties) {
        properties.inherit<Copy>();
        properties.add("range", &ShowDepth::range, "The eye depth that is black; 0 means the far plane").range(0);
        properties.include(&ShowDepth::camera);
    }

    Vec4 fragment(const Fragment& at, const Varyings& /*in*/) const {
        const Float distance = camera.eye_depth(main_tex.sample(at).x);
        const Float nearness =
            saturate(1 - (distance - camera.near) / ((range > 0 ? range : camera.far) - camera.near));
        return {Vec3(srgb_to_linear(nearness)), 1};
    }
};

struct ShowNormals : Copy {
    Vec4 fragment(const Fragment& at, const Varyings& /*in*/) const {
        return {srgb_to_linear(main_tex.sample(at).xyz() * 0.5f + 0.5f), 1};
    }
};

}  // namespace

std::shared_ptr<const Shader> show_depth_shader() {
    return make_shader(make_program<ShowDepth>("show_depth"),
                       "For blits: a depth texture as grey, from white at the near plane");
}

std::shared_ptr<const Shader> show_normals_shader() {
    return make_shader(make_program<ShowNormals>("show_normals"),
                       "For blits: the depth-normals texture in a normal map's colours");
}

std::shared_ptr<const Shader> copy_shader() {
    return make_shader(make_program<Copy>("copy"), "For blits: the source, filtered");
}

std::shared_ptr<const Shader> separable_blur_shader() {
    return make_shader(make_program<SeparableBlur>("separable_blur"), "For blits: seven taps along one direction");
}

std::shared_ptr<const Shader> straight_alpha_shader() {
    return make_shader(make_program<StraightAlpha>("straight_alpha"), "For blits: divides the colour by its alpha");
}

}  // namespace tessera
