// How light leaves a surface. A light of intensity 1, shining straight at a white matte surface, gives 1.
#pragma once

#include <tessera/pipeline/light_sources.h>
#include <tessera/pipeline/microfacets.h>

namespace tessera {

enum class LightingModel : uint8_t { blinn_phong, metallic_roughness, unlit };

inline namespace TESSERA_ISA {

/// A point of a surface, as lighting sees it. An unlit one shows its albedo.
struct Surface {
    Vec3 albedo{1, 1, 1};  ///< For metallic-roughness, the base colour times 1 - metallic.
    Float alpha = 1;
    Vec3 normal{0, 0, 1};  ///< A unit vector in world space.
    Vec3 specular{};       ///< The highlight's colour or, for metallic-roughness, the reflectance straight on.
    Float gloss = 20;      ///< Blinn-Phong's exponent.
    Float roughness = 1;   ///< Metallic-roughness's.
    Vec3 emission{};
    Float occlusion = 1;  ///< Dims the ambient light.
};

/// How a lit point is seen. Both are unit vectors.
struct Viewing {
    Vec3 to_eye;
    Vec3 half;  ///< Midway between the eye and the light.

    static Viewing of(const Incidence& light, const Vec3& to_eye) {
        return {to_eye, normalize_or_zero(light.to_light + to_eye)};
    }
};

/// Both models give 0 where the surface faces away from the light.
inline Vec3 blinn_phong(const Surface& surface, const Vec3& to_light, const Viewing& view) {
    const Float facing = max(dot(surface.normal, to_light), 0.0f);
    const Mask shiny = facing > 0 && (surface.specular.x != 0 || surface.specular.y != 0 || surface.specular.z != 0);
    const Float highlight = when(
        shiny, [&] { return pow(max(dot(surface.normal, view.half), 0.0f), surface.gloss); }, Float(0));
    return surface.albedo * facing + surface.specular * highlight;
}

struct Reflection {
    Vec3 matte, glossy;
};

/// The BRDF of the glTF 2.0 specification's appendix B, times pi and the cosine. It mixes a whole dielectric with a
/// whole metal. Their highlights add up to one with the mixed reflectance, but only the dielectric's dims the matte
/// part. With a `radius` the light is a disc.
inline Reflection metallic_roughness_parts(const Surface& surface, const Vec3& to_light, const Viewing& view,
                                           float radius = 0) {
    const Float n_l = saturate(dot(surface.normal, to_light)), grazing = grazing_weight(dot(view.to_eye, view.half));
    const Float lobe = ggx_lobe(surface.normal, surface.roughness, to_light, view.to_eye, view.half, radius);
    return {surface.albedo * ((1 - dielectric_reflectance) * (1 - grazing) * n_l),
            mix(surface.specular, 1.0f, grazing) * (lobe * n_l)};
}

inline Vec3 metallic_roughness(const Surface& surface, const Vec3& to_light, const Viewing& view) {
    const auto [matte, glossy] = metallic_roughness_parts(surface, to_light, view);
    return matte + glossy;
}

/// What a surface sends to the eye of one light.
template <LightingModel model>
Vec3 reflected_light(const Surface& surface, const Vec3f& color, const Incidence& incidence, const Viewing& view) {
    return when(
        incidence.attenuation > 0,
        [&] {
            const Vec3 reflected = model == LightingModel::blinn_phong
                                       ? blinn_phong(surface, incidence.to_light, view)
                                       : metallic_roughness(surface, incidence.to_light, view);
            return reflected * color * incidence.attenuation;
        },
        Vec3());
}

/// A user's lighting function also runs where a point faces away. One that multiplies by N.L must not darken it there.
inline Vec3 not_negative_behind(const Vec3& reflected, const Vec3& normal, const Incidence& light) {
    return select(dot(normal, light.to_light) > 0, reflected, max(reflected, 0.0f));
}

}  // namespace TESSERA_ISA
}  // namespace tessera
