// The light of the sky: its small sources shine directly, and the rest comes from a filtered cube.
#include "source_data.glsl"

uniform samplerCube environment_sky, environment_lobes;
uniform sampler2D lobe_integrals;
layout(std140) uniform environment_sources_buffer { Source environment_sources[source_count]; };

bool has_environment() { return environment_sources_bytes > 0; }

// The tables have 32 texels a side, of which the first and the last stand for 0 and 1.
vec2 table_uv(float n_v, float roughness) { return (vec2(sqrt(saturate(abs(n_v))), saturate(roughness)) * 31.0 + 0.5) / 32.0; }

// In each pair, x belongs to the head-on reflectance and y to the grazing one.
struct Lobe {
    vec2 amounts;
    float matte_grazing;
    vec2 bends;   // From the mirror's ray towards the normal.
    vec2 levels;  // Of environment_lobes.
};

Lobe lobe_of(float n_v, float roughness) {
    vec2 place = table_uv(n_v, roughness) * vec2(0.5, 1);
    vec4 amounts = textureLod(lobe_integrals, place, 0), shapes = textureLod(lobe_integrals, place + vec2(0.5, 0), 0);
    return Lobe(amounts.xy, amounts.z, shapes.xy, shapes.zw);
}

// A mirror shows the sources in their own shapes, and a rougher surface as discs.
float disc_share(float roughness) { return saturate(18.0 * (roughness - least_roughness)); }

vec3 matte_environment(vec3 normal) { return textureLod(environment_lobes, normal, 4).rgb; }

vec3 glossy_environment(vec3 normal, vec3 v, Lobe lobe, vec3 head_on, vec3 grazing, float discs) {
    vec3 reflectance = mat2x3(head_on, grazing) * lobe.amounts, mirrored = reflect(-v, normal);
    float share = dot(grazing, vec3(lobe.amounts.y)) / max(dot(reflectance, vec3(1)), 1e-9);
    vec3 middle = mix(mirrored, normal, mix(lobe.bends.x, lobe.bends.y, share));
    vec3 light = textureLod(environment_lobes, middle, mix(lobe.levels.x, lobe.levels.y, share)).rgb;
    if (discs < 1.0) light = mix(textureLod(environment_sky, mirrored, 0).rgb, light, discs);
    return light * reflectance;
}
