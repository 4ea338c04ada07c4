// Fractal gradient noise that bends its own coordinates: long arithmetic, with integer hashes and sines.
#include "covering.glsl"

#ifdef FRAGMENT
uniform float time;
out vec4 out_color;

float slope(vec2 cell, vec2 offset) {
    uvec2 n = uvec2(ivec2(cell) + 1000) * uvec2(1597334673u, 3812015801u);
    float angle = float((n.x ^ n.y) * 1597334673u >> 16) * (2 * pi / 65536);
    return dot(vec2(cos(angle), sin(angle)), offset);
}

float noise(vec2 p) {
    vec2 cell = floor(p), f = fract(p), w = f * f * (3 - 2 * f);
    return mix(mix(slope(cell, f), slope(cell + vec2(1, 0), f - vec2(1, 0)), w.x),
               mix(slope(cell + vec2(0, 1), f - vec2(0, 1)), slope(cell + 1, f - 1), w.x), w.y);
}

float fractal(vec2 p) {
    float sum = 0, weight = 0.5;
    for (int octave = 0; octave < 4; ++octave) {
        sum += weight * noise(p);
        p = mat2(1.6, 1.2, -1.2, 1.6) * p;
        weight *= 0.5;
    }
    return sum;
}

void main() {
    vec2 p = 5 * gl_FragCoord.xy / target_size.y;
    vec2 bend = vec2(fractal(p + time), fractal(p + 7));
    float height = 0.5 + fractal(p + 3 * bend);
    out_color = vec4(mix(vec3(0.1, 0.2, 0.5), vec3(1, 0.9, 0.7), smoothstep(0.2, 0.8, height)) + bend.xyx * 0.3, 1);
}
#endif
