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

// From 0 at the near distance to 1 at the far one, as an ordinary projection's is.
float ordinary_depth() {
    if (!is_oblique()) return is_reversed() ? 1.0 - gl_FragCoord.z : gl_FragCoord.z;
    float share = (own_eye_depth() - camera_near) / (camera_far - camera_near);
    return saturate(is_orthographic() ? share : share * camera_far / own_eye_depth());
}

void main() {
    // v runs down, while the map's y is up.
    vec2 bump = (sample_bump_map(uv).xy * 2.0 - 1.0) * vec2(1, -1);
    vec2 shift = bump * bump_amount * texel_size(grab_blur_texture) * ordinary_depth();
    vec4 color = mix(texture(grab_blur_texture, screen_uv() + shift), sample_main_tex(uv), tint_amount);
    out_color = vec4(apply_fog(color.rgb, own_eye_depth()), color.a);
}
#endif
