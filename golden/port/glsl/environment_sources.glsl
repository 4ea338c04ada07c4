// Each invocation adds up what stands out in one quarter of a face. That is a source if it is both small and bright.
#include "cube_faces.glsl"
#include "source_data.glsl"
layout(local_size_x = source_count) in;
layout(std430) writeonly buffer result_buffer { Source result[]; };

float whole_light() {
    float sum = 1e-20;
    for (int face = 0; face < 6; ++face) sum += brightness_of(coarse_color(on_cube(face, vec2(0.5)), 1));
    return sum * 4.0 * pi / 6.0;
}

void main() {
    int index = int(gl_GlobalInvocationID.x), face = index / 4, size = textureSize(cube, 0).x, side = size / 2;
    ivec2 corner = ivec2(index & 1, index >> 1 & 1) * side;
    vec3 light = vec3(0), moment = vec3(0);
    for (int i = 0; i < side * side; ++i) {
        vec2 uv = (corner + ivec2(i % side, i / side) + 0.5) / size;
        vec3 point = on_cube(face, uv), color = textureLod(cube, point, 0).rgb;
        vec3 own = color * prominence(face, uv, color) * foreshortening(point) / (side * side);
        light += own;
        moment += normalize(point) * brightness_of(own);
    }
    // The mean of a disc's directions is 1 - radius^2 / 4 long.
    vec3 mean = moment / max(brightness_of(light), 1e-20);
    float radius = 2.0 * sqrt(max(1.0 - length(mean), 1e-6));
    float taken = smoothstep(0.002, 0.004, brightness_of(light) / whole_light()) * (1.0 - smoothstep(0.11, 0.18, radius));
    result[index] = Source(normalize_or_zero(mean), radius, light * taken / pi, taken);
}
