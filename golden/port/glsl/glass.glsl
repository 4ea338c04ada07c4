#include "camera.glsl"
#include "object.glsl"

VARYINGS vec2 uv;

#ifdef VERTEX
void main() {
    project(view_projection * placed_position());
    uv = in_uv.xy;
}
#endif

#ifdef FRAGMENT
#include "fog.glsl"
uniform sampler2D main_tex, bump_map, grab_blur_texture;
uniform float bump_amount, tint_amount;
out vec4 out_color;

void main() {
    // v runs down, while the map's y is up.
    vec2 bump = (sample_bump_map(uv).xy * 2.0 - 1.0) * vec2(1, -1);
    vec2 shift = bump * bump_amount * texel_size(grab_blur_texture) * gl_FragCoord.z;
    vec4 color = mix(texture(grab_blur_texture, screen_uv() + shift), sample_main_tex(uv), tint_amount);
    out_color = vec4(apply_fog(color.rgb, own_eye_depth()), color.a);
}
#endif
