#include "full_screen.glsl"

#ifdef FRAGMENT
#include "motion.glsl"
uniform sampler2D camera_depth;

void main() {
    float depth = texture(camera_depth, screen_uv()).r;
    bool is_sky = depth == far_depth() && !is_orthographic();
    vec4 point = is_sky ? camera_to_world * vec4(view_position(screen_uv(), 1.0), 0) : vec4(world_position(screen_uv(), depth), 1);
    out_color = motion_between(previous_view_projection * point, unjittered_view_projection * point);
}
#endif
