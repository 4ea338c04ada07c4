// The colours of a thin film, by Belcour and Barla, "A Practical Extension to Microfacet Theory for the Modeling of
// Varying Iridescence" (2017), in the form that KHR_materials_iridescence gives.
#pragma once

#include <tessera/pipeline/microfacets.h>

namespace tessera {
inline namespace TESSERA_ISA {

/// What the border between two media reflects head-on.
template <class A, class B>
auto reflectance_between(const A& ior, const B& other_ior) {
    const auto amplitude = (ior - other_ior) / (ior + other_ior);
    return amplitude * amplitude;
}

/// The colour that the eye sees of two waves, of which one has gone `detour` nanometres further and is shifted in
/// phase. The CIE's three curves are fitted by Gaussians over the wave number, whose Fourier transforms these are.
inline Vec3 interference_color(const Float& detour, const Vec3& shift) {
    const Float phase = detour * (2 * pi * 1e-3f);  // In radians, for one wave in a micrometre.
    const auto gaussian = [&](float area, float middle, float variance, const Float& own_shift) {
        return area * cos(middle * phase + own_shift) * exp(-variance * phase * phase);
    };
    const Vec3 xyz{
        gaussian(0.846590f, 1.6810f, 4.3278e-3f, shift.x) + gaussian(0.153868f, 2.2399f, 4.5282e-3f, shift.x),
        gaussian(1.000222f, 1.7953f, 9.3046e-3f, shift.y), gaussian(1.001123f, 2.2084f, 6.6121e-3f, shift.z)};
    return {dot(xyz, Vec3f{3.2404542f, -1.5371385f, -0.4985314f}), dot(xyz, Vec3f{-0.9692660f, 1.8760108f, 0.0415560f}),
            dot(xyz, Vec3f{0.0556434f, -0.2040259f, 1.0572252f})};
}

/// What a film in air reflects, on a base with this head-on reflectance. Its `ior` is at least 1.
inline Vec3 thin_film_reflectance(float ior, const Float& nanometres, const Vec3& base_reflectance, const Float& n_v) {
    const Float cosine_within = sqrt(saturate(1 - (1 - n_v * n_v) / (ior * ior)));
    const Vec3 base_amplitude = sqrt(clamp(base_reflectance, 0.0f, 0.9999f));
    const Vec3 base_ior = (1.0f + base_amplitude) / (1.0f - base_amplitude);
    const Float top = mix(reflectance_between(ior, 1.0f), 1.0f, grazing_weight(n_v)), enters = 1 - top;
    const Vec3 bottom = mix(reflectance_between(base_ior, ior), 1.0f, grazing_weight(cosine_within));

    // A wave turns over where it is reflected by a thinner medium: always at the top, and perhaps at the bottom.
    const Vec3 shift = select(base_ior < ior, Vec3(2 * pi), Vec3(pi));
    const Float detour = 2 * ior * nanometres * cosine_within;
    const Vec3 round_trip = clamp(bottom * top, 1e-5f, 0.9999f);
    const Vec3 from_within = bottom * (enters * enters) / (1.0f - round_trip);
    Vec3 sum = from_within + top, amplitude = from_within - enters;
    for (const float order : {1.0f, 2.0f}) {
        amplitude *= sqrt(round_trip);
        sum += 2.0f * amplitude * interference_color(detour * order, shift * order);
    }
    return max(sum, 0.0f);
}

}  // namespace TESSERA_ISA
}  // namespace tessera
