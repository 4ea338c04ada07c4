// What the three materials share: their varyings, and a photographer's studio to reflect.
in vec3 world, normal, local;
out vec4 color;

uniform vec3 camera_position;  // A uniform with the name of one of the frame's values needs no "bind".
uniform vec3 to_key;

// A bright rectangle around an axis, whose edges get softer with `blur`.
float softbox(vec3 ray, vec3 axis, vec2 size, float blur) {
    vec3 right = normalize(cross(vec3(0, 1, 0), axis));
    vec2 on_box = abs(vec2(dot(ray, right), dot(ray, cross(axis, right)))) / max(dot(ray, axis), 1e-3);
    vec2 inside = smoothstep(-blur, blur, size - on_box);
    return inside.x * inside.y;
}

vec3 studio(vec3 ray, float blur) {
    vec3 walls = mix(vec3(0.03, 0.04, 0.055), vec3(0.3, 0.34, 0.42), smoothstep(-0.3, 1.0, ray.y));
    return walls + vec3(9.0, 8.2, 7.0) * softbox(ray, normalize(to_key), vec2(0.42, 0.3), blur) +
           vec3(2.0, 3.0, 4.5) * softbox(ray, normalize(vec3(1, 0.35, -0.35)), vec2(0.16, 0.9), blur) +
           vec3(1.2, 1.1, 1.0) * softbox(ray, normalize(vec3(0.5, 0.3, 1)), vec2(0.6, 0.3), blur + 0.15);
}

vec3 matte_light(vec3 n) {
    return vec3(1.15, 1.05, 0.92) * smoothstep(-0.25, 1.1, dot(n, normalize(to_key))) +
           vec3(0.1, 0.13, 0.19) * (0.8 + 0.4 * n.y + 0.5 * n.x);
}

// After Schlick, but dimmer at the rim, where it would sparkle.
vec3 fresnel(vec3 head_on, float facing) { return mix(head_on, vec3(0.6), pow(1.0 - clamp(facing, 0.0, 1.0), 5.0)); }
