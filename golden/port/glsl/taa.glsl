#include "full_screen.glsl"

#ifdef FRAGMENT
#include "camera.glsl"
uniform sampler2D camera_history, camera_depth, motion_vectors_texture;
uniform float share;

vec4 history_tap(float x, float y) { return textureLod(camera_history, vec2(x, y) * texel_size(camera_history), 0); }

// Catmull-Rom without its corners, in five bilinear taps.
vec4 sharp_history(vec2 uv) {
    vec2 place = uv * vec2(textureSize(camera_history, 0)) - 0.5, t = fract(place), first = floor(place) + 0.5;
    vec2 w0 = t * (-0.5 + t * (1.0 - 0.5 * t)), w2 = t * (0.5 + t * (2.0 - 1.5 * t)), w3 = t * t * (0.5 * t - 0.5);
    vec2 w12 = 1.0 - w0 - w3, middle = first + w2 / w12;
    vec4 sum = history_tap(middle.x, middle.y) * w12.x * w12.y +
               (history_tap(first.x - 1.0, middle.y) * w0.x + history_tap(first.x + 2.0, middle.y) * w3.x) * w12.y +
               (history_tap(middle.x, first.y - 1.0) * w0.y + history_tap(middle.x, first.y + 2.0) * w3.y) * w12.x;
    return sum / (w12.y + (w0.y + w3.y) * w12.x);
}

void main() {
    vec4 own = texture(main_tex, screen_uv()), lowest = own, highest = own;
    vec3 nearest = vec3(0, 0, is_reversed() ? -1 : 2);
    for (int i = 0; i < 9; ++i) {
        vec2 uv = screen_uv() + vec2(i % 3 - 1, i / 3 - 1) * texel_size(main_tex);
        vec4 neighbour = texture(main_tex, uv);
        lowest = min(lowest, neighbour);
        highest = max(highest, neighbour);
        float depth = texture(camera_depth, uv).r;
        if (is_nearer(depth, nearest.z)) nearest = vec3(uv, depth);
    }
    vec2 motion = textureLod(motion_vectors_texture, nearest.xy, 0).xy, before = screen_uv() - motion;
    vec4 history = motion == vec2(0) ? textureLod(camera_history, before, 0) : sharp_history(before);
    out_color = before == saturate(before) ? mix(clamp(history, lowest, highest), own, share) : own;
}
#endif
