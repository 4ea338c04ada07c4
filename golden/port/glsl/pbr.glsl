#define REFLECTS_ENVIRONMENT
#include "surface.glsl"

#ifdef FRAGMENT
const int model = model_metallic_roughness;
uniform vec4 base_color;
uniform vec3 emission;
uniform float metallic, roughness, bump_scale, occlusion_strength;
uniform sampler2D main_tex, metallic_roughness_map, bump_map, occlusion_map, emission_map;

vec2 uv_of(int map) { return (second_uv_maps & map) != 0 ? uv2 : uv; }

Surface surface() {
    vec4 base = sample_main_tex(uv_of(1)) * base_color * vertex_color;
    vec2 finish = sample_metallic_roughness_map(uv_of(2)).bg * vec2(metallic, roughness);
    return Surface(base.rgb * (1.0 - finish.x), base.a, bumped_normal(uv_of(4)), mix(vec3(0.04), base.rgb, finish.x), finish.y,
                   sample_emission_map(uv_of(16)).rgb * emission, mix(1.0, sample_occlusion_map(uv_of(8)).r, occlusion_strength));
}

#include "surface_passes.glsl"
#endif
