#include "full_screen.glsl"

#ifdef FRAGMENT
#include "camera.glsl"

float depth_at(vec2 uv) { return textureLod(main_tex, uv, 0).r; }
vec3 seen_at(vec2 uv) { return view_position(uv, eye_depth(uv, depth_at(uv))); }

// How far the next two pixels are from lying on a line with this one.
float bend(vec2 uv, vec2 to) {
    vec2 beyond = uv + 2.0 * to;
    if (depth_at(uv + to) == far_depth() || beyond != saturate(beyond)) return 1e30;
    return abs(depth_at(uv) - 2.0 * depth_at(uv + to) + depth_at(beyond));
}

vec3 along(vec2 uv, vec2 way) {
    vec2 to = way * texel_size(main_tex);
    return normalize_or_zero(bend(uv, to) < bend(uv, -to) ? seen_at(uv + to) - seen_at(uv) : seen_at(uv) - seen_at(uv - to));
}

void main() {
    vec2 uv = screen_uv();
    vec3 normal = normalize_or_zero(cross(along(uv, vec2(0, 1)), along(uv, vec2(1, 0))));
    if (dot(normal, view_ray(uv)) > 0.0) normal = -normal;
    out_color = depth_at(uv) == far_depth() ? vec4(0, 0, 1, 1) : vec4(normal, -seen_at(uv).z / camera_far);
}
#endif
