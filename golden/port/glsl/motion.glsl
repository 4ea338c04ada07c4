// A motion vector is where a point is on the screen now, minus where it was a frame ago, in uv and without jitter.
#include "camera.glsl"
uniform mat4 unjittered_view_projection, previous_view_projection;

vec4 motion_between(vec4 before, vec4 now) {
    before.w = max(before.w, now.w * 1e-3);  // What was behind the camera came from far off the screen.
    return vec4(to_screen_uv(now) - to_screen_uv(before), 0, 1);
}
