// The light of the sky, as the pipeline has prepared it.
//
// One look into a cube that is filtered for each roughness gives a highlight the wrong shape. So the sky's small
// sources light a surface directly, and the rest is read at a few points of the surface's own lobe, each as blurred as
// the gaps between them are wide (Krivanek and Colbert, "Real-time Shading with Filtered Importance Sampling", 2008).
#pragma once

#include <tessera/pipeline/lighting.h>

namespace tessera {

/// The side of each table of integrals. Its u follows the square root of N.V, and its v the roughness.
inline constexpr int integral_table_size = 32;

/// One of the points at which a lobe is read.
struct LobeTap {
    Vec2f around;  ///< A unit vector.
    float depth;   ///< From 0 in the lobe's middle to 1 at its rim.
    float share;   ///< How much of the lobe it stands for.
};

inline namespace TESSERA_ISA {

/// The first and the last texel's centres stand for 0 and 1.
inline Vec2 integral_table_uv(const Float& n_v, const Float& roughness) {
    constexpr float size = integral_table_size;
    return (Vec2{sqrt(saturate(abs(n_v))), saturate(roughness)} * (size - 1) + 0.5f) * (1 / size);
}

/// What the glTF BRDF does with light from all around, for one view and roughness.
struct LobeIntegrals {
    /// A uniform sky is reflected by these times the head-on and the grazing reflectance.
    Float head_on, grazing;
    Float matte_grazing;  ///< The mean of `grazing_weight` over the matte lobe.
};

/// GGX's facets, with a roughness for each of two tangents.
struct Microsurface {
    Vec3 along, across, normal;
    Float alpha_along, alpha_across;

    /// Its tangents change smoothly with the normal, except where that points straight down.
    static Microsurface round(const Vec3& normal, const Float& roughness) {
        const Vec3 mirror = normalize_or_zero(normal + Vec3f{0, 1, 0});
        const Float alpha = ggx_alpha(roughness);
        return {reflect(Vec3(Vec3f{1, 0, 0}), mirror), reflect(Vec3(Vec3f{0, 0, 1}), mirror), normal, alpha, alpha};
    }

    Vec3 to_local(const Vec3& v) const { return {dot(v, along), dot(v, across), dot(v, normal)}; }
    Vec3 to_world(const Vec3& v) const { return along * v.x + across * v.y + normal * v.z; }
};

struct EnvironmentLight {
    TextureCube sky, lobes;
    StructuredBuffer<EnvironmentSource> sources;
    StructuredBuffer<LobeTap> taps;
    Texture table;

    static void declare(Properties<EnvironmentLight>& properties) {
        properties.add("environment_sky", &EnvironmentLight::sky, "The sky as it is").automatic();
        properties.add("environment_lobes", &EnvironmentLight::lobes, "Without its sources, ever rougher").automatic();
        properties.add("environment_sources", &EnvironmentLight::sources, "Its small, bright parts").automatic();
        properties.add("environment_taps", &EnvironmentLight::taps, "Where a lobe is read").automatic();
        properties.add("lobe_integrals", &EnvironmentLight::table, "A table of LobeIntegrals").automatic();
    }

    bool exists() const { return sources.size() > 0; }

    LobeIntegrals integrals(const Float& n_v, const Float& roughness) const {
        const Vec4 texel = table.sample_level(integral_table_uv(n_v, roughness), 0);
        return {texel.x, texel.y, texel.z};
    }

    /// The sum of `reflected(to_light, radius)` times each source's colour.
    template <class Reflected>
    Vec3 from_sources(Reflected reflected) const {
        Vec3 sum;
        for (const EnvironmentSource& source : sources) {
            if (source.taken > 0) sum += reflected(Vec3(source.direction), source.radius) * source.color;
        }
        return sum;
    }

    /// A mirror shows the sources in their own shapes. This is how much of their highlight as discs takes over.
    static Float disc_share(const Float& roughness) { return saturate((roughness - least_roughness) * 18); }

    /// What a white matte surface shows of all but the sources.
    Vec3 matte(const Vec3& normal) const { return lobes.sample_level(normal, roughest_environment_level).rgb(); }

    /// The mean of all but the sources over a lobe. The taps go to the facets that the eye sees, but for most of those
    /// that reflect into the surface (Eto and Tokuyoshi, "Bounded VNDF Sampling for Smith-GGX Reflections", 2023).
    Vec3 mean_over(const Microsurface& facets, const Vec3& to_eye, const Vec3& head_on_reflectance,
                   const Vec3& grazing_reflectance) const {
        const Vec3 alphas{facets.alpha_along, facets.alpha_across, 1}, seen_from = facets.to_local(to_eye);
        const Vec3 eye{seen_from.xy(), max(abs(seen_from.z), 1e-3f)};
        const Float eye_root = length(eye * alphas), least_alpha = min(alphas.x, alphas.y);
        const Vec3 stretched_eye = eye * alphas / eye_root;
        const Float side = 1 + length(eye.xy()), rise = least_alpha * eye.z;
        const Float cap_height =
            1 + stretched_eye.z * (1 - least_alpha * least_alpha) * side * side / (side * side + rise * rise);
        // A tap reads the level whose alpha squared is this part of its solid angle. Each level's is 9 times the last.
        constexpr float overlap = 0.028f, levels_per_doubling = 0.3154649f;
        const Float blur = cap_height * eye_root * alphas.x * alphas.y * (2 * pi * overlap);

        Vec3 light, weights;
        for (const LobeTap& tap : taps) {
            const Float z = 1 - cap_height * tap.depth;
            const Vec3 stretched_half = Vec3{tap.around * sqrt(saturate(1 - z * z)), z} + stretched_eye;
            const Vec3 towards_half = stretched_half * alphas;
            const Float shrink = rsqrt(dot(towards_half, towards_half));
            const Vec3 half = towards_half * shrink, to_light = reflect(-eye, half);
            const Float n_l = max(to_light.z, 0.0f), spread = dot(stretched_half, stretched_half) * shrink * shrink;
            const Float escapes = n_l * tap.share / (eye.z * length(to_light * alphas) + n_l * eye_root);
            const Vec3 weight = mix(head_on_reflectance, grazing_reflectance, grazing_weight(dot(eye, half))) * escapes;
            const Float level =
                roughest_environment_level + log2(blur * spread * spread * tap.share) * levels_per_doubling;
            light += lobes.sample_level(facets.to_world(to_light), level).rgb() * weight;
            weights += weight;
        }
        return light / max(weights, 1e-20f);
    }

    /// What a glossy surface reflects, but for the `discs` share of the sources.
    Vec3 glossy(const Microsurface& facets, const Vec3& to_eye, const LobeIntegrals& lobe,
                const Vec3& head_on_reflectance, const Vec3& grazing_reflectance, const Float& discs) const {
        const auto blurred = [&] { return mean_over(facets, to_eye, head_on_reflectance, grazing_reflectance); };
        const auto sharp = [&] { return sky.sample_level(reflect(-to_eye, facets.normal), 0).rgb(); };
        return mix(when(discs < 1, sharp, Vec3()), when(discs > 0, blurred, Vec3()), discs) *
               (head_on_reflectance * lobe.head_on + grazing_reflectance * lobe.grazing);
    }

    Vec3 by_metallic_roughness(const Surface& surface, const Vec3& to_eye) const {
        const LobeIntegrals lobe = integrals(dot(surface.normal, to_eye), surface.roughness);
        const Float discs = disc_share(surface.roughness);
        const auto of_source = [&](const Vec3& to_light, float radius) {
            const Reflection parts =
                metallic_roughness_parts(surface, to_light, Viewing::of({to_light, 1}, to_eye), radius);
            return parts.matte + parts.glossy * discs;
        };
        return matte(surface.normal) * surface.albedo * ((1 - dielectric_reflectance) * (1 - lobe.matte_grazing)) +
               glossy(Microsurface::round(surface.normal, surface.roughness), to_eye, lobe, surface.specular, Vec3(1),
                      discs) +
               from_sources(of_source);
    }

    /// Only the sources give highlights, since this model's are not meant to be added up over a sky.
    Vec3 by_blinn_phong(const Surface& surface, const Vec3& to_eye) const {
        return matte(surface.normal) * surface.albedo + from_sources([&](const Vec3& to_light, float /*radius*/) {
                   return blinn_phong(surface, to_light, Viewing::of({to_light, 1}, to_eye));
               });
    }
};

}  // namespace TESSERA_ISA
}  // namespace tessera
