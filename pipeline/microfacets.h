// The parts of a glossy reflection, as in appendix B of the glTF 2.0 specification. Alpha is the roughness squared.
#pragma once

#include <tessera/core/intrinsics.h>

namespace tessera {

/// What a dielectric with an index of refraction of 1.5 reflects head-on.
inline constexpr float dielectric_reflectance = 0.04f;
/// A perfect mirror would reflect a point light in no pixel at all.
inline constexpr float least_roughness = 0.045f;

inline namespace TESSERA_ISA {

inline Float ggx_alpha(const Float& roughness) {
    const Float usable = max(roughness, least_roughness);
    return usable * usable;
}

/// Schlick's Fresnel term goes from the head-on reflectance to the grazing one by this much.
inline Float grazing_weight(const Float& cosine) {
    const Float x = 1 - saturate(cosine);
    return x * x * (x * x) * x;
}

/// Pi times the density of the facets that point along the half vector (Trowbridge and Reitz; GGX).
inline Float ggx_density(const Float& n_h, const Float& alpha2) {
    const Float spread = n_h * n_h * alpha2 + (1 - n_h) * (1 + n_h);  // So a small alpha is not lost against 1.
    return alpha2 / (spread * spread);
}

/// Its mean over a light that is a small disc, with this radius in radians. Near its peak GGX is the kernel of the
/// form factor between parallel planes, so this is the known form factor of a disc, over the disc's area.
inline Float ggx_density_over_disc(const Float& n_h, const Float& alpha2, const Float& v_h, float radius) {
    const Float disc = radius * radius / 4 / max(v_h, 0.05f);  // The squared radius of its half vectors.
    const Float outside = n_h * n_h * alpha2 + (1 - n_h) * (1 + n_h) - disc;
    const Float root = sqrt(outside * outside + 4 * alpha2 * disc);
    // Both are the same, but each loses its digits on the other side.
    return select(outside > 0, 2 * alpha2 / (root + outside), (root - outside) / (2 * disc)) / root;
}

/// The part of Smith's masking term that belongs to one direction.
inline Float smith_root(const Float& cosine, const Float& alpha2) {
    return sqrt(alpha2 + (1 - alpha2) * cosine * cosine);
}

/// Height-correlated masking and shadowing, over 4 N.L N.V.
inline Float ggx_visibility(const Float& n_l, const Float& n_v, const Float& alpha2) {
    return 0.5f / max(n_v * smith_root(n_l, alpha2) + n_l * smith_root(n_v, alpha2), 1e-12f);
}

/// Pi times the reflection of facets that are perfect mirrors. With a `radius` the light is a disc.
inline Float ggx_lobe(const Vec3& normal, const Float& roughness, const Vec3& to_light, const Vec3& to_eye,
                      const Vec3& half, float radius = 0) {
    const Float alpha = ggx_alpha(roughness), alpha2 = alpha * alpha, n_h = saturate(dot(normal, half));
    const Float density =
        radius > 0 ? ggx_density_over_disc(n_h, alpha2, dot(to_eye, half), radius) : ggx_density(n_h, alpha2);
    return density * ggx_visibility(saturate(dot(normal, to_light)), abs(dot(normal, to_eye)), alpha2);
}

}  // namespace TESSERA_ISA
}  // namespace tessera
