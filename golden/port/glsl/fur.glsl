// The shader `fur` with its pass of vectors, and in fur_comb.glsl the kernels of the feature `fur`.

float corner_height(ivec2 corner) {
    uint bits = uint(corner.x) * 0x9e3779b1u + uint(corner.y) * 0x85ebca77u;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    return float((bits ^ bits >> 12) * 0x297a2d39u >> 8) / 16777216.0;
}

// Value noise in 0..1.
float speckle(vec2 place) {
    ivec2 cell = ivec2(floor(place));
    vec2 t = smoothstep(0.0, 1.0, fract(place));
    return mix(mix(corner_height(cell), corner_height(cell + ivec2(1, 0)), t.x),
               mix(corner_height(cell + ivec2(0, 1)), corner_height(cell + 1), t.x), t.y);
}

#ifdef COMPUTE
#include "fur_comb.glsl"
#else
#include "surface.glsl"
#endif

#ifdef FRAGMENT
uniform sampler2D flow_map;  // Red and green lean the hair, and blue scales its length.

#ifdef PASS_fur_vectors
uniform float own_length;  // A property that is named as one of GLSL's own words gets a prefix.
uniform mat4 unjittered_view_projection;
out vec4 out_vector;

// From the hair's tip to its root. It is cut at the near plane.
void main() {
    vec3 flow = sample_flow_map(uv).rgb;
    vec2 lean = flow.xy * 2.0 - 1.0;
    vec3 hair = from_tangent_space(vec3(lean, sqrt(saturate(1.0 - dot(lean, lean)))), uv) * own_length * flow.z;
    vec4 root = unjittered_view_projection * vec4(position, 1), to_tip = unjittered_view_projection * vec4(hair, 0);
    vec4 near_plane = is_reversed() ? vec4(0, 0, -1, 1) : vec4(0, 0, 1, 0);
    if (dot(root + to_tip, near_plane) < 0.0) to_tip *= saturate(-dot(root, near_plane) / dot(to_tip, near_plane));
    out_vector = vec4(to_screen_uv(root) - to_screen_uv(root + to_tip), 0, 1);
}

#else
const int model = model_blinn_phong;
uniform vec4 diffuse;
uniform vec3 specular;
uniform float gloss, density, darkness;
uniform sampler2D main_tex;

Surface surface() {
    vec2 place = uv * density * 32.0;
    float specks_in_a_pixel = min(length(dFdxCoarse(place)), length(dFdyCoarse(place)));
    float strands = mix(smoothstep(0.2, 0.8, speckle(place)), 0.5, smoothstep(1.0, 3.0, specks_in_a_pixel));
    float shade = 1.0 - darkness * saturate(8.0 * sample_flow_map(uv).b) * mix(strands, speckle(0.3 * place), 0.25);
    vec4 base = sample_main_tex(uv) * diffuse * vertex_color;
    return Surface(base.rgb * shade, base.a, seen_normal(), specular * shade, gloss / 50.0, vec3(0), 1.0);
}

#include "surface_passes.glsl"
#endif
#endif
