// The parts of a glossy reflection. l, v and h point to the light, to the eye, and midway between them.
const float dielectric_reflectance = 0.04, least_roughness = 0.045;

float squared(float x) { return x * x; }

float ggx_alpha(float roughness) { return squared(max(roughness, least_roughness)); }

// Schlick's fifth power.
float grazing_weight(float cosine) {
    float x = 1.0 - saturate(cosine);
    return squared(x * x) * x;
}

// Written so that a smooth surface's small a2 is not lost against 1.
float ggx_spread(float n_h, float a2) { return (1.0 - n_h) * (1.0 + n_h) + n_h * n_h * a2; }

// Pi times the density of facets.
float ggx_density(float n_h, float a2) { return a2 / squared(ggx_spread(n_h, a2)); }

// Its mean over a disc of light, with this radius in radians.
float ggx_density_over_disc(float n_h, float a2, float v_h, float radius) {
    float disc = 0.25 * radius * radius / max(v_h, 0.05), outside = ggx_spread(n_h, a2) - disc;
    float root = sqrt(outside * outside + 4.0 * a2 * disc);
    return (outside > 0.0 ? 2.0 * a2 / (root + outside) : 0.5 * (root - outside) / disc) / root;
}

float smith_root(float cosine, float a2) { return sqrt(mix(cosine * cosine, 1.0, a2)); }

// Pi times what facets that are perfect mirrors reflect, with height-correlated masking. With a radius the light is a disc.
float ggx_lobe(vec3 normal, float roughness, vec3 l, vec3 v, float radius) {
    vec3 h = normalize_or_zero(l + v);
    float n_l = saturate(dot(normal, l)), n_v = abs(dot(normal, v)), n_h = saturate(dot(normal, h));
    float a2 = squared(ggx_alpha(roughness));
    float density = radius > 0.0 ? ggx_density_over_disc(n_h, a2, dot(v, h), radius) : ggx_density(n_h, a2);
    return 0.5 * density / max(n_v * smith_root(n_l, a2) + n_l * smith_root(n_v, a2), 1e-12);
}

// The Fresnel weight of the facets that mirror l into v.
float grazing_between(vec3 l, vec3 v) { return grazing_weight(dot(v, normalize_or_zero(l + v))); }
