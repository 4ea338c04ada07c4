// Screen-space ambient occlusion, after McGuire and others, "The Alchemy Screen-Space Ambient Obscurance Algorithm"
// (2011). A kernel finds how enclosed each pixel is, and a blit smooths that and darkens the image.
#include <tessera/pipeline/extension.h>

using namespace tessera;

struct FindOcclusion {
    static constexpr Vec3i group_size{8, 8, 1};
    static constexpr int most_taps = 24;
    Texture depth;
    OutputImage result;
    float radius = 0;
    CameraInputs camera;

    static void declare(Properties<FindOcclusion>& properties) {
        properties.add("camera_depth_texture", &FindOcclusion::depth, "The opaque objects' depth");
        properties.add("result", &FindOcclusion::result, "0 in the open, and more where it is enclosed");
        properties.add("radius", &FindOcclusion::radius, "In the world");
        properties.include(&FindOcclusion::camera);
    }

    Vec3 seen_at(const Vec2& pixel) const {
        const Vec2 uv = (floor(pixel) + 0.5f) * depth.texel_size();
        return camera.view_position(uv, camera.eye_depth(uv, depth.sample(uv).x));
    }

    void kernel(const Invocation& at) const {
        const Vec2 pixel = to_float(at.id.xy()) + 0.5f;
        const Vec3 own = seen_at(pixel);
        // Of two neighbours, the nearer in depth lies on the same surface.
        const auto slope = [&](Vec2f way) {
            const Vec3 ahead = seen_at(pixel + way) - own, behind = own - seen_at(pixel - way);
            return select(abs(ahead.z) < abs(behind.z), ahead, behind);
        };
        const Vec3 normal = normalize_or_zero(cross(slope({0, 1}), slope({1, 0})));

        // A disc that is small on the screen needs fewer taps, so the loop's count differs from lane to lane.
        const Float reach = radius * camera.projection.column[1].y * 0.5f * depth.size().y / -own.z;
        const Float taps = clamp(floor(reach), 4, most_taps);
        // Each pixel of a 4x4 block turns its spiral by another angle, in the order of a Bayer matrix.
        const Uint2 cell = as_uint(at.id.xy()) & 3;
        const Uint mixed = cell.x ^ cell.y,
                   order = reverse_bits((mixed & 1) | (cell.y & 1) << 1 | (mixed & 2) << 1 | (cell.y & 2) << 2) >> 28;
        const Float phase = (to_float(order) + 0.5f) / 16;
        const auto add_tap = [&](const Float& sum, int tap) {
            const auto [sine, cosine] = sin_cos(radians(137.5f * tap + 360 * phase));
            const Mat2 turn{{{cosine, sine}, {-sine, cosine}}};
            const Vec3 to_tap = seen_at(pixel + turn * Vec2{1.5f + reach * (phase + tap) / taps, 0}) - own;
            const Float far = length(to_tap);
            return sum + saturate(dot(to_tap, normal) / far - 0.1f) * saturate(2 - far / radius);
        };
        const Float sum = loop(
            most_taps, Float(0), [&](const Float&, int tap) { return taps > tap; }, add_tap);
        result.store(at, Vec4(sum / taps));
    }
};

struct Darken : FullScreenShader {
    Texture main_tex, depth;
    float strength = 0;
    CameraInputs camera;

    static void declare(Properties<Darken>& properties) {
        properties.add("main_tex", &Darken::main_tex, "The occlusion");
        properties.add("camera_depth_texture", &Darken::depth, "Keeps the blur from crossing outlines");
        properties.add("strength", &Darken::strength, "Multiplies the occlusion");
        properties.include(&Darken::camera);
    }

    Vec4 fragment(const Fragment& at, const Varyings& /*in*/) const {
        const Float own_depth = camera.eye_depth(at.screen_uv, depth.sample(at).x);
        Vec2 sum;
        for (int i = 0; i < 16; ++i) {
            const Vec2 uv = at.screen_uv + Vec2f(Vec2i{i % 4 - 2, i / 4 - 2}) * depth.texel_size();
            const Float weight = saturate(1 - 30 * abs(camera.eye_depth(uv, depth.sample(uv).x) / own_depth - 1));
            sum += Vec2{main_tex.sample(uv).x, 1} * weight;
        }
        return {Vec3(exp(-strength * sum.x / sum.y)), 1};
    }
};

struct AmbientOcclusion : Feature {
    float radius = 0.5f, strength = 4;

    static void declare(Properties<AmbientOcclusion>& properties) {
        properties.add("radius", &AmbientOcclusion::radius, "How far a surface looks for others").range(0.001);
        properties.add("strength", &AmbientOcclusion::strength, "How dark corners get").range(0);
    }

    void add_passes(FeatureContext& frame) const override {
        frame.require_depth_texture();
        RenderState multiply{.depth_test = Compare::always, .depth_write = false};
        multiply.set_blend(Blend::multiply());

        CommandBuffer& commands = frame.add_commands(Event::before_image_effects_opaque, "Ambient occlusion");
        commands.add(op::GetTemporary{"occlusion", {.format = Format::r16f}});
        commands.add(op::DispatchCompute{
            material_of<FindOcclusion>("my/find_occlusion", {{"radius", radius}, {"result", "occlusion"}}),
            {(frame.view().size + 7) / 8, 1}});
        commands.add(op::Blit{"occlusion", target::camera,
                              material_of<Darken>("my/darken", {{"strength", strength}}, multiply)});
        commands.add(op::ReleaseTemporary{"occlusion"});
    }
};

TESSERA_EXTENSION(registry) { registry.add_feature<AmbientOcclusion>("my/ssao", "Darkens corners and creases"); }
