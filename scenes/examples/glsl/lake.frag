// A lake at sunset, in Shadertoy's form:  tessera render lake.frag -o lake.png
#include "noise.glsl"

const vec2 sun = vec2(0.3, 0.235);

// In all of these, p is on the screen, with the shore at y = 0 and the picture's height as the unit.
vec3 haze(vec2 p) {
    vec3 color = mix(vec3(1.0, 0.36, 0.12), vec3(0.42, 0.16, 0.24), smoothstep(0.0, 1.0, abs(p.x - sun.x)));
    color = mix(color, vec3(0.2, 0.12, 0.28), smoothstep(0.12, 0.5, p.y));
    color = mix(color, vec3(0.02, 0.04, 0.14), smoothstep(0.3, 0.75, p.y));
    float from_sun = length(p - sun);
    return color + vec3(1.0, 0.42, 0.1) * (0.8 * exp(-7.0 * from_sun) + 2.0 * exp(-26.0 * from_sun));
}

vec3 sky(vec2 p) {
    vec3 color = haze(p) + vec3(9.0, 6.0, 2.5) * (1.0 - smoothstep(0.026, 0.031, length(p - sun)));
    vec3 on_clouds = vec3(p.x * 0.9 + 0.02 * iTime, 2.6, 0.0) / (p.y + 0.08) + vec3(0.0, 0.0, 4.5);
    float cloud = fractal(on_clouds), lit = cloud - fractal(on_clouds + vec3(0.03, 0.16, 0.0));
    vec3 underside = vec3(1.5, 0.5, 0.22) * exp(-1.7 * length(p - sun));
    vec3 shade = mix(color * vec3(0.5, 0.42, 0.52), underside, smoothstep(-0.08, 0.16, lit));
    return mix(color, shade, smoothstep(0.48, 0.72, cloud) * smoothstep(0.2, 0.33, p.y));
}

float peaks(float x, int layer) {
    float sum = 0.0;
    for (float weight = 0.5; weight > 0.005; weight *= 0.46) {
        int cell = int(floor(x));
        sum += weight * mix(random_at(ivec3(cell, layer, 7)), random_at(ivec3(cell + 1, layer, 7)), fract(x));
        x = x * 2.13 + 3.7;
    }
    return sum;
}

// The ridges go from far to near. The nearest two carry firs, and all leave a valley for the sun.
vec3 land(vec2 p, float blur) {
    vec3 color = sky(p), air = haze(vec2(p.x, 0.5 * p.y));
    for (int i = 0; i < 5; ++i) {
        float near = float(i) / 4.0, valley = smoothstep(0.0, 0.9, abs(p.x - sun.x + 0.2 * near));
        float height = peaks(p.x * (4.5 - 1.5 * near), i) * mix(0.2, 0.06, near) * (0.55 + valley);
        height += mix(0.125, -0.03, sqrt(near)) + 0.05 * valley * near;
        if (i >= 3) {
            float along = p.x * (i == 3 ? 130.0 : 75.0), tall = 0.4 + random_at(ivec3(floor(along), i, 1));
            height += (1.0 - abs(2.0 * fract(along) - 1.0)) * tall * (i == 3 ? 0.01 : 0.024) * (0.2 + valley);
        }
        vec3 rock = mix(air * vec3(0.62, 0.56, 0.72), vec3(0.006, 0.008, 0.02), pow(near, 0.55));
        float mist = smoothstep(0.0, 0.14, height - p.y) * (1.0 - near) * 0.45;
        color = mix(color, mix(rock, air, mist), smoothstep(-blur, blur, height - p.y));
    }
    return color;
}

void mainImage(out vec4 pixel, vec2 at) {
    vec2 p = (at - vec2(0.5, 0.36) * iResolution.xy) / iResolution.y;
    float depth = max(-p.y, 0.0);
    vec2 on_water = vec2(p.x * 5.0, 9.0) / (depth + 0.12);
    vec2 ripple = vec2(noise(on_water + iTime * 0.4, 1), noise(on_water * vec2(0.6, 2.2) - iTime * 0.7, 2)) - 0.5;
    vec2 seen = vec2(p.x, abs(p.y)) + ripple * vec2(0.1, 0.22) * depth;

    vec3 color = land(seen, 1.2 / iResolution.y + 0.02 * depth);
    if (p.y < 0.0) color = mix(color * 0.72, vec3(0.008, 0.018, 0.05), smoothstep(-0.1, 0.5, depth));
    color += haze(p) * 0.07 * exp(-110.0 * abs(p.y)) + vec3(1.0, 0.4, 0.12) * 0.3 * exp(-9.0 * length(p - sun));
    color = pow(1.0 - exp(-1.5 * color), vec3(1.0 / 2.2));
    pixel = vec4(color + (random_at(ivec3(at, 0)) - 0.5) / 255.0, 1.0);
}
