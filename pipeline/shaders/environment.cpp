// Filtering the environment. Both passes place their samples on a golden spiral, and read the mip level whose texels
// are as large as the gaps between those (Krivanek and Colbert, "Real-time Shading with Filtered Importance Sampling",
// 2008).
#include <tessera/pipeline/ambient.h>

#include "pipeline/shaders/stage_shaders.h"

namespace tessera {
namespace {

/// The point with this number on a spiral about z, at a height.
Vec3 on_spiral(int number, const Float& height) {
    constexpr float golden_angle = 2.3999632f;
    const auto [sine, cosine] = sin_cos(golden_angle * static_cast<float>(number));
    return {Vec2{cosine, sine} * sqrt(saturate(1 - height * height)), height};
}

struct EnvironmentFilter : FullScreenShader {
    TextureCube sky;
    float roughness = 0;
    int samples = 1;
    CameraInputs camera;

    static void declare(Properties<EnvironmentFilter>& properties) {
        properties.add("environment_sky", &EnvironmentFilter::sky, "The sky as it is");
        properties.add("roughness", &EnvironmentFilter::roughness, "Of the surface");
        properties.add("samples", &EnvironmentFilter::samples, "How many directions are averaged");
        properties.include(&EnvironmentFilter::camera);
    }

    Vec4 fragment(const Fragment& at, const Varyings& /*in*/) const {
        const Vec3 normal =
            normalize(transform_direction(camera.camera_to_world, camera.view_position(at.screen_uv, 1)));
        if (roughness == 0) return sky.sample_level(normal, 0);
        const Vec3 right = normalize(cross(Vec3f{0, 1, 0}, normal));  // No texel's centre lies on the axis.
        const Mat3 to_world{{right, cross(normal, right), normal}};
        const float alpha2 = roughness * roughness * roughness * roughness;
        const float texel_area = 4 * pi / 6 * sky.texel_size().x * sky.texel_size().x;

        // Half vectors are drawn from GGX, for a viewer who looks along the normal.
        Vec4 sum;
        for (int i = 0; i < samples; ++i) {
            const float share = (static_cast<float>(i) + 0.5f) / static_cast<float>(samples);
            const float cosine2 = (1 - share) / (1 + (alpha2 - 1) * share), facing = 2 * cosine2 - 1;
            if (facing <= 0) break;
            const float spread = 1 + (alpha2 - 1) * cosine2;
            const float sample_area = 4 * pi * spread * spread / alpha2 / static_cast<float>(samples);
            const Float level = min(round(0.5f * log2(Float(sample_area / texel_area))), sky.levels() - 3);
            sum += Vec4{sky.sample_level(to_world * on_spiral(i, facing), level).rgb(), 1} * facing;
        }
        return sum / sum.w;
    }
};

struct EnvironmentHarmonics {
    static constexpr Vec3i group_size{harmonic_count, 1, 1};
    TextureCube sky;
    OutputBuffer<Vec4f> result;

    static void declare(Properties<EnvironmentHarmonics>& properties) {
        properties.add("environment_sky", &EnvironmentHarmonics::sky, "The sky as it is");
        properties.add("result", &EnvironmentHarmonics::result, "What multiplies each harmonic");
    }

    void kernel(const Invocation& at) const {
        // Each harmonic's squared normalisation, times 4 pi, times its band's share of the cosine lobe.
        constexpr float weights[] = {1, 2, 2, 2, 15 / 4.0f, 15 / 4.0f, 15 / 4.0f, 5 / 16.0f, 15 / 16.0f};
        constexpr int samples = 512;
        Vec3 sum;
        for (int i = 0; i < samples; ++i) {
            const Vec3 direction = on_spiral(i, 1 - (2 * static_cast<float>(i) + 1) / samples);
            const auto all_harmonics = harmonics_at(direction);
            Float own = 0;
            for (int k = 0; k < harmonic_count; ++k) own = select(at.index == k, all_harmonics[k] * weights[k], own);
            sum += sky.sample_level(direction, sky.levels() - 4).rgb() * own;
        }
        result.store(at, {sum / samples, 0});
    }
};

}  // namespace

std::shared_ptr<const Shader> environment_filter_shader() {
    return make_shader(make_program<EnvironmentFilter>("environment_filter"), "");
}

std::shared_ptr<const Shader> environment_harmonics_shader() {
    return make_shader(make_program<EnvironmentHarmonics>("environment_harmonics"), "");
}

}  // namespace tessera
