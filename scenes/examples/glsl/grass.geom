#version 430
// Grows a blade from each small triangle, unless the ground is bare there.
#include "noise.glsl"

const int segments = 4;
layout(triangles) in;
layout(triangle_strip, max_vertices = 2 * segments + 1) out;
in vec3 ground[];
out Blade {
    vec3 world, normal, albedo;
    float rise;  // From 0 at the root to 1 at the tip.
} blade;

uniform mat4 view_projection;  // The light's in a shadow map. A shader that takes it casts shadows.
uniform float time;
uniform vec2 wind;

void emit(vec3 world, vec3 normal, vec3 albedo, float rise) {
    blade.world = world;
    blade.normal = normal;
    blade.albedo = albedo;
    blade.rise = rise;
    gl_Position = view_projection * vec4(world, 1);
    EmitVertex();
}

// Over 0 where grass grows: a ragged island, with tufts around it.
float lushness(vec2 p) {
    float island = 1.0 - length((p - vec2(-0.7, -0.9)) / vec2(2.9, 2.1));
    return island + 0.5 * (noise(1.1 * p, 1) - 0.5) + 1.6 * max(noise(3.2 * p, 2) - 0.68, 0.0);
}

void main() {
    // GPUs order a tessellated triangle's corners as they like, so only its middle decides the blade.
    vec3 middle = (ground[0] + ground[1] + ground[2]) / 3.0;
    ivec2 seed = ivec2(floor(middle.xz * 211.3 + 0.377));
    vec4 dice = vec4(random_at(ivec3(seed, 3)), random_at(ivec3(seed, 4)), random_at(ivec3(seed, 5)), random_at(ivec3(seed, 6)));
    float reach = (distance(ground[0], middle) + distance(ground[1], middle) + distance(ground[2], middle)) / 3.0;
    vec3 root = middle + 1.5 * reach * vec3(dice.x - 0.5, 0, dice.y - 0.5);
    float lush = smoothstep(0.0, 0.35, lushness(root.xz));
    if (lush <= 0.3 * dice.z) return;

    float height = mix(0.2, 0.42, lush) * (0.45 + 0.55 * noise(1.8 * root.xz, 7) + 0.5 * dice.z * dice.z);
    vec3 facing = vec3(cos(6.2832 * dice.w), 0, sin(6.2832 * dice.w)), across = vec3(-facing.z, 0, facing.x);
    vec3 lean = facing * (0.15 + 0.6 * dice.x) + vec3(wind.x, 0, wind.y) * 2.0 * noise(0.9 * root.xz - 3.0 * wind * time, 8);
    vec3 green = mix(vec3(0.03, 0.13, 0.015), vec3(0.12, 0.25, 0.025), 0.6 * noise(1.3 * root.xz, 9) + 0.4 * dice.y);
    vec3 tip = mix(green, vec3(0.42, 0.4, 0.1), 0.1 + 0.6 * dice.z * dice.x);

    for (int i = 0; i <= segments; ++i) {
        float t = float(i) / segments, droop = 0.45 * length(lean);
        vec3 spine = root + height * (vec3(0, t - droop * t * t, 0) + lean * t * t);
        vec3 normal = normalize(cross(across, vec3(0, 1.0 - 2.0 * droop * t, 0) + 2.0 * lean * t));
        vec3 half_width = across * 0.011 * (1.0 - t * t);
        emit(spine - half_width, normal - 0.4 * across, mix(green, tip, t * t), t);
        if (i < segments) emit(spine + half_width, normal + 0.4 * across, mix(green, tip, t * t), t);
    }
}
