// Each invocation projects the sky on one spherical harmonic, and weighs it for a matte surface.
#include "harmonics.glsl"
#include "spiral.glsl"
layout(local_size_x = 9) in;
layout(std430) writeonly buffer result_buffer { vec4 result[]; };

void main() {
    const float weights[] = {1, 2, 2, 2, 3.75, 3.75, 3.75, 0.3125, 0.9375};
    const int count = 512;
    uint k = gl_GlobalInvocationID.x;
    vec3 sum = vec3(0);
    for (int i = 0; i < count; ++i) {
        vec3 direction = on_spiral(i, 1.0 - (2.0 * i + 1.0) / count);
        sum += textureLod(environment_sky, direction, textureQueryLevels(environment_sky) - 4).rgb * harmonics_at(direction)[k];
    }
    result[k] = vec4(sum * weights[k] / count, 0);
}
