// The fibres of cloth, by Conty and Kulla, "Production Friendly Microfacet Sheen BRDF" (2017), as in
// KHR_materials_sheen.
#pragma once

#include <tessera/core/intrinsics.h>

namespace tessera {
inline namespace TESSERA_ISA {

/// Below this the lobe is a line along the horizon, which no pixel would show.
inline Float sheen_alpha(const Float& roughness) {
    const Float usable = max(roughness, 0.07f);
    return usable * usable;
}

/// The fit to how many fibres hide others, from one direction.
inline Float sheen_masking(const Float& cosine, const Float& alpha) {
    const Float smoothness = (1 - alpha) * (1 - alpha);
    const auto curve = [&](const Float& x) {
        const Float power = pow(x, mix(0.19823f, 0.16801f, smoothness));
        return mix(21.5473f, 25.3245f, smoothness) / (1 + mix(3.82987f, 3.32435f, smoothness) * power) +
               mix(-1.97760f, -1.27393f, smoothness) * x + mix(-4.32054f, -4.85967f, smoothness);
    };
    const Float own = curve(min(cosine, 1 - cosine));
    return exp(select(cosine < 0.5f, own, 2 * curve(0.5f) - own));
}

/// Its BRDF, times pi and N.L. `view_masking` is `sheen_masking` of N.V, which is the same for every light.
inline Float sheen_lobe(const Float& n_l, const Float& n_v, const Float& n_h, const Float& alpha,
                        const Float& view_masking) {
    const Float density = (1 + 0.5f / alpha) * pow(saturate(1 - n_h * n_h), 0.5f / alpha);
    return select(n_l > 0, density / ((1 + view_masking + sheen_masking(n_l, alpha)) * 4 * max(n_v, 1e-4f)), 0);
}

}  // namespace TESSERA_ISA
}  // namespace tessera
