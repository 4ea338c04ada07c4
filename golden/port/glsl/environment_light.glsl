// The light of the sky: its small sources shine directly, and the rest comes from a filtered cube.
#include "source_data.glsl"

uniform samplerCube environment_sky, environment_lobes;
uniform sampler2D lobe_integrals;
layout(std140) uniform environment_sources_buffer { Source environment_sources[source_count]; };
layout(std140) uniform environment_taps_buffer { vec4 environment_taps[16]; };  // Around, depth and share.

bool has_environment() { return environment_sources_bytes > 0; }

// The tables have 32 texels a side, of which the first and the last stand for 0 and 1.
vec2 table_uv(float n_v, float roughness) { return (vec2(sqrt(saturate(abs(n_v))), saturate(roughness)) * 31.0 + 0.5) / 32.0; }

struct Lobe {
    vec2 amounts;  // For the head-on reflectance, and the grazing one.
    float matte_grazing;
};

Lobe lobe_of(float n_v, float roughness) {
    vec4 texel = textureLod(lobe_integrals, table_uv(n_v, roughness), 0);
    return Lobe(texel.xy, texel.z);
}

struct Microsurface {
    mat3 axes;    // Two tangents, and the normal.
    vec2 alphas;  // Along each tangent.
};

Microsurface round_facets(vec3 normal, float roughness) {
    vec3 mirror = normalize_or_zero(normal + vec3(0, 1, 0));
    return Microsurface(mat3(reflect(vec3(1, 0, 0), mirror), reflect(vec3(0, 0, 1), mirror), normal), vec2(ggx_alpha(roughness)));
}

// A mirror shows the sources in their own shapes, and a rougher surface as discs.
float disc_share(float roughness) { return saturate(18.0 * (roughness - least_roughness)); }

vec3 matte_environment(vec3 normal) { return textureLod(environment_lobes, normal, 4).rgb; }

// The taps go to the facets that the eye sees. Each reads the level that is as wide as the gaps between them.
vec3 mean_over(Microsurface facets, vec3 to_eye, vec3 head_on, vec3 grazing) {
    vec3 alphas = vec3(facets.alphas, 1), v = to_eye * facets.axes;
    v.z = max(abs(v.z), 1e-3);
    float eye_root = length(v * alphas), a2 = squared(min(alphas.x, alphas.y)), side = squared(1.0 + length(v.xy));
    vec3 stretched_eye = v * alphas / eye_root;
    float cap_height = 1.0 + stretched_eye.z * (1.0 - a2) * side / (side + a2 * v.z * v.z);
    float blur = cap_height * eye_root * alphas.x * alphas.y * 2.0 * pi * 0.028;

    vec3 light = vec3(0), weights = vec3(0);
    for (int i = 0; i < environment_taps_bytes / 16; ++i) {
        vec4 tap = environment_taps[i];
        float z = 1.0 - cap_height * tap.z;
        vec3 h = normalize((vec3(tap.xy * sqrt(saturate(1.0 - z * z)), z) + stretched_eye) * alphas), l = reflect(-v, h);
        float n_l = max(l.z, 0.0), spread = dot(h / alphas, h / alphas);
        vec3 weight = mix(head_on, grazing, grazing_between(l, v)) * n_l * tap.w / (v.z * length(l * alphas) + n_l * eye_root);
        light += textureLod(environment_lobes, facets.axes * l, 4.0 + log2(blur * spread * spread * tap.w) / log2(9.0)).rgb * weight;
        weights += weight;
    }
    return light / max(weights, 1e-20);
}

vec3 glossy_environment(Microsurface facets, vec3 v, Lobe lobe, vec3 head_on, vec3 grazing, float discs) {
    vec3 light = discs > 0.0 ? mean_over(facets, v, head_on, grazing) : vec3(0);
    if (discs < 1.0) light = mix(textureLod(environment_sky, reflect(-v, facets.axes[2]), 0).rgb, light, discs);
    return light * (mat2x3(head_on, grazing) * lobe.amounts);
}
