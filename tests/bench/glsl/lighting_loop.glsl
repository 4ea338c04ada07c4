// Eight lights from a uniform block on a bumpy floor, by the GGX BRDF.
#include "covering.glsl"

#ifdef FRAGMENT
struct Lamp {
    vec4 position, color;
};
layout(std140) uniform lamps_buffer { Lamp lamps[8]; };
out vec4 out_color;

vec3 reflected(vec3 n, vec3 v, vec3 l, vec3 albedo, float roughness, float metallic) {
    vec3 h = normalize(v + l), f0 = mix(vec3(0.04), albedo, metallic);
    float nl = max(dot(n, l), 0), nv = max(dot(n, v), 0.001), nh = max(dot(n, h), 0), a2 = pow(roughness, 4.0);
    float bracket = nh * nh * (a2 - 1) + 1, facets = a2 / (pi * bracket * bracket);
    float visibility = 0.5 / (nl * sqrt(nv * nv * (1 - a2) + a2) + nv * sqrt(nl * nl * (1 - a2) + a2));
    vec3 fresnel = f0 + (1 - f0) * pow(saturate(1 - dot(v, h)), 5.0);
    return ((1 - fresnel) * albedo * (1 - metallic) / pi + fresnel * facets * visibility) * nl;
}

void main() {
    vec2 uv = screen_uv(), tile = fract(uv * vec2(16, 9)) - 0.5;
    vec3 at = vec3(uv * vec2(16, 9), 0), n = normalize(vec3(tile, 0.8)), v = normalize(vec3(8, 4.5, 12) - at);
    vec3 sum = vec3(0);
    for (int i = 0; i < 8; ++i) {
        vec3 to_lamp = lamps[i].position.xyz - at;
        vec3 light = lamps[i].color.rgb / dot(to_lamp, to_lamp);
        sum += light * reflected(n, v, normalize(to_lamp), vec3(0.8, 0.5, 0.3), 0.3 + 0.6 * uv.x, uv.y);
    }
    out_color = vec4(pow(sum / (1 + sum), vec3(1 / 2.2)), 1);
}
#endif
