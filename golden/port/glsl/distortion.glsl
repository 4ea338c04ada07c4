#include "camera.glsl"
#include "object.glsl"

VARYINGS vec2 uv;
VARYINGS vec4 color;

#ifdef VERTEX
uniform vec2 scroll;
uniform float time;

void main() {
    project(view_projection * placed_position());
    uv = in_uv.xy + scroll * time;
    color = in_color;
}
#endif

#ifdef FRAGMENT
uniform sampler2D bump_map, grab_texture;
uniform float strength, sheen;
out vec4 out_color;

void main() {
    vec4 texel = sample_bump_map(uv);
    vec2 bump = (texel.xy * 2.0 - 1.0) * vec2(1, -1);  // v runs down, while the map's y is up.
    vec3 behind = texture(grab_texture, screen_uv() - strength * bump * texel_size(grab_texture) * gl_FragCoord.w).rgb;

    float steepness = dot(bump, bump), glint = 1.0 - smoothstep(0.05, 0.3, distance(bump, vec2(-0.3, -0.5)));
    vec3 wet = behind * color.rgb * (1.0 - 0.85 * sheen * steepness * steepness) + 0.6 * sheen * glint * glint;
    out_color = vec4(wet, texel.a * color.a);
}
#endif
