#version 330 core
// A cooling crust, which glows where the cells of a Voronoi pattern meet.
#include "noise.glsl"
#include "studio.glsl"

uniform vec3 glow;
uniform float time;

// How much further the second nearest of some scattered points is than the nearest.
float from_crack(vec3 p) {
    vec2 nearest = vec2(9);
    for (int i = 0; i < 27; ++i) {
        ivec3 cell = ivec3(floor(p)) + ivec3(i % 3, i / 3 % 3, i / 9) - 1;
        float d = distance(p, vec3(cell) + vec3(random_at(cell), random_at(cell + 40), random_at(cell + 80)));
        nearest = vec2(min(nearest.x, d), clamp(d, nearest.x, nearest.y));
    }
    return nearest.y - nearest.x;
}

void main() {
    float grain = fractal(local * 14.0), crack = from_crack(local * 5.5 + 0.3 * grain);
    float height = 0.012 * smoothstep(0.0, 0.3, crack) + 0.008 * grain;

    // The height's change from pixel to pixel tilts the normal.
    vec3 n = normalize(normal), across = cross(dFdy(world), n), along = cross(n, dFdx(world));
    n = normalize(n - (dFdx(height) * across + dFdy(height) * along) / dot(dFdx(world), across));

    vec3 to_eye = normalize(camera_position - world);
    vec3 crust = 0.02 * matte_light(n) + studio(reflect(-to_eye, n), 0.4) * fresnel(vec3(0.02), dot(n, to_eye)) * 0.6;
    float heat = (0.35 + noise(local * 3.0 + 0.3 * time)) * (exp(-22.0 * crack) + 0.06 * exp(-5.0 * crack));
    color = vec4(crust + glow * heat * 4.0 + vec3(2.0, 1.3, 0.3) * heat * heat * heat, 1);
}
