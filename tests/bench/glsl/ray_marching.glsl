// Sphere tracing, with a normal and a soft shadow: loops whose length differs from pixel to pixel.
#include "covering.glsl"

#ifdef FRAGMENT
uniform float time;
out vec4 out_color;

float blend(float a, float b) {
    float h = saturate(0.5 + (b - a));
    return mix(b, a, h) - 0.5 * h * (1 - h);
}

float distance_to_scene(vec3 p) {
    vec3 cell = vec3(mod(p.x + 2, 4) - 2, p.y, mod(p.z + 2, 4) - 2);
    float ball = length(cell - vec3(0, 0.9 + 0.1 * sin(time), 0)) - 0.7;
    float ring = length(vec2(length(cell.xz) - 1.1, cell.y - 0.3)) - 0.2;
    vec3 q = abs(cell - vec3(1.4, 0.3, 1.4)) - 0.25;
    float box = length(max(q, 0)) + min(max(q.x, max(q.y, q.z)), 0);
    return min(min(blend(ball, ring), box), p.y);
}

float shadow(vec3 from, vec3 to_light) {
    float light = 1;
    for (float t = 0.05; t < 6 && light > 0.01;) {
        float d = distance_to_scene(from + to_light * t);
        light = min(light, 8 * d / t);
        t += clamp(d, 0.1, 0.6);
    }
    return saturate(light);
}

void main() {
    vec2 p = (2 * gl_FragCoord.xy - target_size) / target_size.y;
    vec3 eye = vec3(2, 2.5, 5), ray = normalize(vec3(p.x, -p.y - 0.5, -1.6)), color = vec3(0.6, 0.7, 0.9);
    float t = 0;
    for (int i = 0; i < 80 && t < 30; ++i) {
        float d = distance_to_scene(eye + ray * t);
        if (d < 0.001 * t) break;
        t += d;
    }
    if (t < 30) {
        vec3 at = eye + ray * t, to_light = normalize(vec3(0.5, 0.8, 0.3));
        vec2 e = vec2(0.002, -0.002);
        vec3 normal = normalize(e.xyy * distance_to_scene(at + e.xyy) + e.yyx * distance_to_scene(at + e.yyx) +
                                e.yxy * distance_to_scene(at + e.yxy) + e.xxx * distance_to_scene(at + e.xxx));
        vec3 lit = vec3(0.9, 0.6, 0.4) * (0.15 + max(dot(normal, to_light), 0) * shadow(at, to_light));
        color = mix(color, lit, exp(-0.003 * t * t));
    }
    out_color = vec4(sqrt(color), 1);
}
#endif
