// What pbr and pbr_layered share.
const int model = model_metallic_roughness;
uniform vec4 base_color;
uniform vec3 emission;
uniform float metallic, roughness, bump_scale, occlusion_strength, emission_strength;
uniform sampler2D main_tex, metallic_roughness_map, bump_map, occlusion_map, emission_map;

// A map's number is its place in pipeline/shaders/pbr_maps.h.
vec2 uv_of(int map) { return (second_uv_maps >> map & 1) != 0 ? uv2 : uv; }

vec4 plain_base() { return sample_main_tex(uv_of(0)) * base_color * vertex_color; }

// Metallic in x, and roughness in y.
vec2 plain_finish() { return sample_metallic_roughness_map(uv_of(1)).bg * vec2(metallic, roughness); }

Surface surface_of(vec4 base, vec2 finish) {
    return Surface(base.rgb * (1.0 - finish.x), base.a, bumped_normal(uv_of(2)), mix(vec3(dielectric_reflectance), base.rgb, finish.x),
                   finish.y, sample_emission_map(uv_of(4)).rgb * emission * emission_strength,
                   mix(1.0, sample_occlusion_map(uv_of(3)).r, occlusion_strength));
}
