// Each invocation projects the sky on one spherical harmonic, and weighs it for a matte surface.
#include "cube_faces.glsl"
layout(local_size_x = 9) in;
layout(std430) writeonly buffer result_buffer { vec4 result[]; };

// The first three bands, without their constant factors.
float[9] harmonics_at(vec3 d) {
    return float[9](1.0, d.x, d.y, d.z, d.x * d.y, d.y * d.z, d.z * d.x, 3.0 * d.z * d.z - 1.0, d.x * d.x - d.y * d.y);
}

void main() {
    const float weights[] = {1, 2, 2, 2, 3.75, 3.75, 3.75, 0.3125, 0.9375};
    const int side = 16;
    uint k = gl_GlobalInvocationID.x;
    vec4 sum = vec4(0);
    for (int i = 0; i < 6 * side * side; ++i) {
        vec3 point = on_cube(i / (side * side), (vec2(i % side, i / side % side) + 0.5) / side);
        sum += vec4(coarse_color(point, side) * harmonics_at(normalize(point))[k], 1) * foreshortening(point);
    }
    result[k] = vec4(sum.rgb / sum.a * weights[k], 0);
}
