// Three passes: the fastest motion in each tile, the fastest around each tile, and the gather along that.
#include "full_screen.glsl"

#ifdef FRAGMENT
const int tile_size = 16;
uniform sampler2D motion_vectors_texture;
uniform float shutter, max_length;

// How far a pixel sweeps to either side while the shutter is open, in pixels.
vec2 sweep_at(vec2 uv) {
    vec2 whole = textureLod(motion_vectors_texture, uv, 0).xy / texel_size(motion_vectors_texture) * shutter;
    return 0.5 * whole * min(1.0, max_length / max(length(whole), 1e-6));
}

vec2 longer(vec2 a, vec2 b) { return dot(b, b) > dot(a, a) ? b : a; }

#if defined(PASS_tiles)
void main() {
    vec2 corner = floor(gl_FragCoord.xy) * tile_size + 0.5, fastest = vec2(0);
    for (int i = 0; i < tile_size * tile_size; ++i) {
        fastest = longer(fastest, sweep_at((corner + vec2(i % tile_size, i / tile_size)) * texel_size(motion_vectors_texture)));
    }
    out_color = vec4(fastest, 0, 1);
}

#elif defined(PASS_nearby)
void main() {
    vec2 fastest = vec2(0);
    for (int y = -radius; y <= radius; ++y) {
        for (int x = -radius; x <= radius; ++x) fastest = longer(fastest, fetch(main_tex, ivec2(gl_FragCoord.xy) + ivec2(x, y)).xy);
    }
    out_color = vec4(fastest, 0, 1);
}

#else
#include "camera.glsl"
uniform sampler2D camera_depth, fastest_nearby;

float distance_at(vec2 uv) { return eye_depth(uv, textureLod(camera_depth, uv, 0).r); }
bool reaches(vec2 uv, float pixels) { return length(sweep_at(uv)) + 0.5 >= pixels; }

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec2 uv = screen_uv(), fastest = texelFetch(fastest_nearby, pixel / tile_size, 0).xy;
    vec4 own = out_color = texture(main_tex, uv);
    if (length(fastest) <= 0.5) return;

    vec2 own_sweep = sweep_at(uv);
    float in_front = distance_at(uv) * 0.99;
    float phase = ((2 * (pixel.x & 1) + 3 * (pixel.y & 1)) % 4 + 0.5) / 4.0;
    vec4 sum = vec4(0);
    for (int i = 0; i < samples; ++i) {
        float moment = (i + phase) * 2.0 / samples - 1.0;
        vec2 passing = uv + fastest * moment * texel_size(main_tex), along = uv + own_sweep * moment * texel_size(main_tex);
        bool passes_over = distance_at(passing) < in_front && reaches(passing, length(fastest * moment));
        bool hidden = distance_at(along) < in_front && !reaches(along, length(own_sweep * moment));
        sum += hidden && !passes_over ? own : textureLod(main_tex, passes_over ? passing : along, 0);
    }
    out_color = sum / samples;
}
#endif
#endif
