// How light leaves a point that has the layers of glTF's material extensions. From the top they are a clear coat,
// sheen, a highlight that a thin film may colour and grooves may stretch, and a base that scatters or transmits.
#pragma once

#include <optional>

#include <tessera/pipeline/environment_light.h>

#include "pipeline/shaders/layers/sheen.h"

namespace tessera {
inline namespace TESSERA_ISA {

inline Float largest_of(const Vec3& v) { return max(v.x, max(v.y, v.z)); }

/// A reflectance that goes from one colour head-on to another at the rim.
struct Fresnel {
    Vec3 head_on, grazing;

    Vec3 at(const Float& grazing_share) const { return mix(head_on, grazing, grazing_share); }
};

/// The highlight is rougher along one direction.
struct Grooves : Microsurface {
    /// As `ggx_lobe`. A disc only makes it rougher.
    Float lobe(const Vec3& to_light, const Viewing& view, float radius) const {
        const auto widened = [&](const Float& alpha) { return sqrt(alpha * alpha + radius * radius / 4); };
        const Vec3 alphas{widened(alpha_along), widened(alpha_across), 1};
        const Vec3 half = to_local(view.half) / alphas, light = to_local(to_light), eye = to_local(view.to_eye);
        const Float masking = abs(light.z) * length(eye * alphas) + abs(eye.z) * length(light * alphas);
        return 0.5f / max(alphas.x * alphas.y * dot(half, half) * dot(half, half) * masking, 1e-12f);
    }

    /// A table of these would have four dimensions. So they are summed over a golden spiral of visible facets.
    LobeIntegrals integrals(const Vec3& to_eye) const {
        constexpr int count = 64;
        constexpr Vec2f golden_turn{-0.7373689f, 0.6754903f};
        const Vec3 alphas{alpha_along, alpha_across, 1}, seen_from = to_local(to_eye);
        const Vec3 eye{seen_from.xy(), max(abs(seen_from.z), 1e-3f)};
        const Float eye_root = length(eye * alphas);
        const Vec3 stretched_eye = eye * alphas / eye_root;
        Float all = 0, grazing = 0;
        Vec2f around{1, 0};
        for (int i = 0; i < count; ++i) {
            const Float z = 1 - (1 + stretched_eye.z) * ((static_cast<float>(i) + 0.5f) / count);
            const Vec3 half = normalize((Vec3{around * sqrt(saturate(1 - z * z)), z} + stretched_eye) * alphas);
            const Vec3 to_light = reflect(-eye, half);
            const Float n_l = max(to_light.z, 0.0f),
                        escapes = n_l / (eye.z * length(to_light * alphas) + n_l * eye_root);
            all += escapes;
            grazing += escapes * grazing_weight(dot(eye, half));
            around = golden_turn * around.x + Vec2f{-golden_turn.y, golden_turn.x} * around.y;
        }
        const Float scale = (eye.z + eye_root) / count;
        return {(all - grazing) * scale, grazing * scale, 0};
    }
};

struct Sheen {
    Vec3 color;
    Float roughness, view_masking;
    Float view_albedo;  ///< How much of a uniform sky white fibres send to the eye.
};

struct Coat {
    Vec3 normal;
    Float roughness;
    Float weight;  ///< With its Fresnel term.
};

/// A layer that the material lacks is left out, and costs nothing.
struct LayeredSurface {
    Vec3 normal, to_eye;
    Float roughness;
    Fresnel highlight;   ///< Of the metal and the dielectric together.
    Fresnel dielectric;  ///< What is left of this reaches the base.
    Vec3 matte;
    std::optional<Vec3> translucent{}, clear{};  ///< The colours of what passes through, scattered and straight.
    std::optional<Grooves> grooves{};
    std::optional<Sheen> sheen{};
    std::optional<Coat> coat{};

    bool is_lit_from_behind() const { return translucent || clear; }

    Float reaches_base(const Float& grazing_share) const { return 1 - largest_of(dielectric.at(grazing_share)); }
    Float passes_sheen() const { return sheen ? saturate(1 - largest_of(sheen->color) * sheen->view_albedo) : 1; }
    Float passes_coat() const { return coat ? 1 - coat->weight : 1; }

    /// Pi times the cosine times its BSDF, for a light from either side. With a `radius` that is a source in the sky.
    Vec3 reflected(const Vec3& to_light, const Texture& sheen_albedos, float radius = 0) const {
        const Viewing view = Viewing::of({to_light, 1}, to_eye);
        const Float n_l = dot(normal, to_light);
        Vec3 color = from_front(to_light, view, radius) * saturate(n_l);
        if (is_lit_from_behind())
            color += when(
                n_l < 0, [&] { return from_behind(to_light - normal * (2 * n_l), radius) * -n_l; }, Vec3());
        if (sheen) {
            const Float light_albedo = sheen_albedos.sample_level(integral_table_uv(n_l, sheen->roughness), 0).x;
            const Float fibres = sheen_lobe(saturate(n_l), abs(dot(normal, to_eye)), dot(normal, view.half),
                                            sheen_alpha(sheen->roughness), sheen->view_masking);
            color = color * min(passes_sheen(), saturate(1 - largest_of(sheen->color) * light_albedo)) +
                    sheen->color * fibres;
        }
        if (!coat) return color;
        const Float lobe = ggx_lobe(coat->normal, coat->roughness, to_light, to_eye, view.half, radius);
        return mix(color, lobe * shown_share(coat->roughness, radius) * saturate(dot(coat->normal, to_light)),
                   coat->weight);
    }

    /// What it sends to the eye of even light from all around, as `pbr` does.
    Vec3 under_ambient() const {
        Vec3 color = (matte + translucent.value_or(Vec3())) * reaches_base(0) + highlight.head_on;
        if (sheen) color = color * passes_sheen() + sheen->color * sheen->view_albedo;
        return coat ? mix(color, 1.0f, coat->weight) : color;
    }

    Vec3 under(const EnvironmentLight& environment, const Texture& sheen_albedos) const {
        const LobeIntegrals lobe = environment.integrals(dot(normal, to_eye), roughness);
        Vec3 scattered = matte * environment.matte(normal);
        if (translucent) scattered += *translucent * environment.matte(-normal);
        scattered *= reaches_base(lobe.matte_grazing);
        const Vec3 glossy =
            grooves ? environment.glossy(*grooves, to_eye, grooves->integrals(to_eye), highlight.head_on,
                                         highlight.grazing, 1)
                    : environment.glossy(Microsurface::round(normal, roughness), to_eye, lobe, highlight.head_on,
                                         highlight.grazing, EnvironmentLight::disc_share(roughness));
        Vec3 color = scattered + glossy;
        if (sheen) {
            // The base is dimmed by the light's angle too. The smoother it is, the nearer that lies to the eye's.
            const Vec2 place = integral_table_uv(dot(normal, to_eye), sheen->roughness);
            const Float of_matte = saturate(1 - largest_of(sheen->color) * sheen_albedos.sample_level(place, 0).y);
            color = scattered * of_matte + glossy * mix(passes_sheen(), of_matte, roughness);
            // Fibres throw light back, from near the horizon.
            color += sheen->color * sheen->view_albedo * environment.matte(normal + to_eye);
        }
        if (coat) {
            const LobeIntegrals own = environment.integrals(dot(coat->normal, to_eye), coat->roughness);
            const Float discs = EnvironmentLight::disc_share(coat->roughness);
            color = mix(color,
                        environment.glossy(Microsurface::round(coat->normal, coat->roughness), to_eye, own, Vec3(1),
                                           Vec3(1), discs),
                        coat->weight);
        }
        return color + environment.from_sources([&](const Vec3& to_light, float radius) {
            return reflected(to_light, sheen_albedos, radius);
        });
    }

private:
    static Float shown_share(const Float& own_roughness, float radius) {
        return radius > 0 ? EnvironmentLight::disc_share(own_roughness) : 1;
    }

    Vec3 from_front(const Vec3& to_light, const Viewing& view, float radius) const {
        const Float grazing = grazing_weight(dot(to_eye, view.half));
        const Float lobe =
            grooves ? grooves->lobe(to_light, view, radius)
                    : ggx_lobe(normal, roughness, to_light, to_eye, view.half, radius) * shown_share(roughness, radius);
        return matte * reaches_base(grazing) + highlight.at(grazing) * lobe;
    }

    /// A thin wall passes a light on as it would reflect that light's mirror image.
    Vec3 from_behind(const Vec3& to_image, float radius) const {
        const Vec3 half = normalize_or_zero(to_image + to_eye);
        Vec3 passed = translucent.value_or(Vec3());
        if (clear && radius == 0) {  // The sky's sources are in the picture of what lies behind.
            const Float alpha = ggx_alpha(roughness), alpha2 = alpha * alpha;
            const auto masking = [&](const Float& cosine) { return cosine + smith_root(cosine, alpha2); };
            passed += *clear * (ggx_density(saturate(dot(normal, half)), alpha2) /
                                (masking(dot(normal, to_image)) * masking(abs(dot(normal, to_eye)))));
        }
        return passed * reaches_base(grazing_weight(dot(to_eye, half)));
    }
};

}  // namespace TESSERA_ISA
}  // namespace tessera
