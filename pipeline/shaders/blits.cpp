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
        properties
            .add("range", &ShowDepth::range,
                 "The eye depth that is black; 0 means the far plane, or 1000 if that is infinite")
            .range(0);
        properties.include(&ShowDepth::camera);
    }

    Vec4 fragment(const Fragment& at, const Varyings& /*in*/) const {
        const Float distance = camera.eye_depth(at.screen_uv, main_tex.sample(at).x);
        const float black = range > 0 ? range : camera.far < infinite_far ? camera.far : 1000;
        const Float nearness = saturate(1 - (distance - camera.near) / (black - camera.near));
        return {Vec3(srgb_to_linear(nearness)), 1};
    }
};

struct ShowNormals : Copy {
    Vec4 fragment(const Fragment& at, const Varyings& /*in*/) const {
        return {srgb_to_linear(main_tex.sample(at).xyz() * 0.5f + 0.5f), 1};
    }
};

/// What a `depth_normals` pass would write, for the flat faces whose depth is the source.
struct NormalsFromDepth : Copy {
    CameraInputs camera;

    static void declare(Properties<NormalsFromDepth>& properties) {
        properties.inherit<Copy>();
        properties.include(&NormalsFromDepth::camera);
    }

    Vec3 seen_at(const Vec2& uv) const { return camera.view_position(uv, camera.eye_depth(uv, main_tex.sample(uv).x)); }

    /// A step along the surface, to the neighbour that better continues the line from the pixel beyond it.
    Vec3 along(const Vec2& uv, const Vec3& own, Vec2f way) const {
        const Vec2f step = way * main_tex.texel_size();
        const auto bend = [&](Vec2f to) {
            const Vec2 beyond = uv + to * 2.0f;
            const Float middle = main_tex.sample(uv + to).x;
            const Mask usable =
                middle != camera.far_depth() && abs(beyond.x - 0.5f) < 0.5f && abs(beyond.y - 0.5f) < 0.5f;
            return select(usable, abs(main_tex.sample(uv).x - 2 * middle + main_tex.sample(beyond).x), infinity);
        };
        return normalize_or_zero(select(bend(step) < bend(-step), seen_at(uv + step) - own, own - seen_at(uv - step)));
    }

    Vec4 fragment(const Fragment& at, const Varyings& /*in*/) const {
        const auto surface = [&] {
            const Vec3 own = seen_at(at.screen_uv);
            const Vec3 normal =
                normalize_or_zero(cross(along(at.screen_uv, own, {0, 1}), along(at.screen_uv, own, {1, 0})));
            return Vec4{select(dot(normal, camera.view_ray(at.screen_uv)) > 0, -normal, normal), -own.z / camera.far};
        };
        return when(main_tex.sample(at).x != camera.far_depth(), surface, Vec4{0, 0, 1, 1});
    }
};

}  // namespace

std::shared_ptr<const Shader> normals_from_depth_shader() {
    return make_shader(make_program<NormalsFromDepth>("normals_from_depth"), "");
}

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
