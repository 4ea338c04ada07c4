#include "full_screen.glsl"

#ifdef FRAGMENT
#include "camera.glsl"
uniform float range;

void main() {
    float distance = eye_depth(screen_uv(), texture(main_tex, screen_uv()).r);
    float nearness = 1.0 - (distance - camera_near) / ((range > 0.0 ? range : camera_far < infinite_far ? camera_far : 1000.0) - camera_near);
    out_color = vec4(srgb_to_linear(vec3(saturate(nearness))), 1);
}
#endif
