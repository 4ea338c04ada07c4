#version 330 core
// A mirror's camera sees each reflection where the main camera sees it, so the picture is read at this very pixel.
in vec3 world;
out vec4 color;

uniform sampler2D reflection;
uniform vec3 camera_position, deep;
uniform vec2 target_size;
uniform float time;

vec2 wave_slope(vec2 place, vec2 wave, float speed) { return normalize(wave) * cos(dot(place, wave) + speed * time); }

void main() {
    vec3 to_eye = camera_position - world;
    vec2 slope = wave_slope(world.xz, vec2(0.9, 6.1), 1.7) + wave_slope(world.xz, vec2(-2.3, 9.7), 2.3) * 0.7 +
                 wave_slope(world.xz, vec2(3.1, 3.3), 1.1) * 0.6;
    slope *= 1.0 - smoothstep(6.0, 16.0, length(to_eye));  // Further off, the waves are smaller than a pixel.

    vec3 mirrored = texture(reflection, gl_FragCoord.xy / target_size + slope * vec2(0.0025, 0.003)).rgb;
    float grazing = 1.0 - normalize(to_eye).y + 0.012 * slope.y;
    color = vec4(mix(deep, mirrored, 0.1 + 0.8 * pow(grazing, 4.0)), 1);
}
