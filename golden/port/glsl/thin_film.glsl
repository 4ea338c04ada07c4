// The colours of a thin film, by Belcour and Barla (2017).

// What the border between two media reflects head-on.
#define reflectance_between(a, b) (((a) - (b)) * ((a) - (b)) / (((a) + (b)) * ((a) + (b))))

// Of two waves, of which one has gone `detour` nanometres further. CIE's X takes two Gaussians: the first and the last.
vec3 interference_color(float detour, vec3 shift) {
    const vec4 areas = vec4(0.846590, 1.000222, 1.001123, 0.153868), middles = vec4(1.6810, 1.7953, 2.2084, 2.2399),
               variances = vec4(4.3278e-3, 9.3046e-3, 6.6121e-3, 4.5282e-3);
    const mat3 to_rgb = mat3(3.2404542, -0.9692660, 0.0556434, -1.5371385, 1.8760108, -0.2040259, -0.4985314, 0.0415560, 1.0572252);
    float phase = 2e-3 * pi * detour;
    vec4 waves = areas * cos(middles * phase + shift.xyzx) * exp(-variances * phase * phase);
    return to_rgb * vec3(waves.x + waves.w, waves.yz);
}

// What a film in air reflects, on a base with this head-on reflectance.
vec3 thin_film_reflectance(float ior, float nanometres, vec3 base, float n_v) {
    float cosine_within = sqrt(saturate(1.0 - (1.0 - n_v * n_v) / (ior * ior))), detour = 2.0 * ior * nanometres * cosine_within;
    vec3 root = sqrt(clamp(base, 0.0, 0.9999)), base_ior = (1.0 + root) / (1.0 - root);
    float top = mix(reflectance_between(ior, 1.0), 1.0, grazing_weight(n_v));
    vec3 bottom = mix(reflectance_between(base_ior, ior), vec3(1), grazing_weight(cosine_within));

    vec3 shift = pi + pi * vec3(lessThan(base_ior, vec3(ior))), round_trip = clamp(bottom * top, 1e-5, 0.9999);
    vec3 from_within = bottom * squared(1.0 - top) / (1.0 - round_trip);
    vec3 colors = sqrt(round_trip) * interference_color(detour, shift) + round_trip * interference_color(2.0 * detour, 2.0 * shift);
    return max(top + from_within + 2.0 * (from_within - (1.0 - top)) * colors, 0.0);
}
