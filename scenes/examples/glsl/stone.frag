#version 330 core
// Polished stone in wavy bands, mended with gold.
#include "noise.glsl"
#include "studio.glsl"

uniform vec3 bands[3];
uniform float gold_width = 0.004;

void main() {
    vec3 n = normalize(normal), to_eye = normalize(camera_position - world), ray = reflect(-to_eye, n);
    float flow = fractal(local * 1.5 + 0.9 * fractal(local * 2.0 + 5.0));
    vec3 stone = mix(bands[0], bands[1], smoothstep(0.3, 0.62, flow));
    stone = mix(stone, bands[2], 0.7 * pow(0.5 + 0.5 * sin(flow * 80.0), 3.0) * smoothstep(0.38, 0.7, flow));
    stone = mix(stone * matte_light(n), studio(ray, 0.03), fresnel(vec3(0.05), dot(n, to_eye)));

    float from_seam = noise(local * 2.6 + 11.0 + 0.25 * fractal(local * 7.0)) - 0.5, edge = length(fwidth(local)) / 2.0;
    from_seam *= edge / max(fwidth(from_seam), 1e-6);  // Over its slope, it is a distance, and the seam is even.
    vec3 gold = fresnel(vec3(1.0, 0.6, 0.16), dot(n, to_eye)) * (0.25 * studio(ray, 0.5) + 0.5 * matte_light(n) + 0.05);
    color = vec4(mix(gold, stone, smoothstep(-edge, edge, abs(from_seam) - gold_width)), 1);
}
