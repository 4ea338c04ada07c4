// A separable blur of nine taps each way, within a tile of shared memory.
layout(local_size_x = 16, local_size_y = 16) in;
uniform sampler2D picture;
layout(rgba8) uniform writeonly image2D result;

const int reach = 4, side = 16 + 2 * reach;
const float weights[2 * reach + 1] = float[](1, 8, 28, 56, 70, 56, 28, 8, 1);
shared vec3 texels[side][side], rows[side][16];

void main() {
    ivec2 own = ivec2(gl_LocalInvocationID.xy), corner = ivec2(gl_WorkGroupID.xy) * 16 - reach;
    for (int y = own.y; y < side; y += 16) {
        for (int x = own.x; x < side; x += 16)
            texels[y][x] = texelFetch(picture, clamp(corner + ivec2(x, y), ivec2(0), textureSize(picture, 0) - 1), 0).rgb;
    }
    barrier();
    for (int y = own.y; y < side; y += 16) {
        vec3 sum = vec3(0);
        for (int tap = 0; tap <= 2 * reach; ++tap) sum += weights[tap] * texels[y][own.x + tap];
        rows[y][own.x] = sum / 256;
    }
    barrier();
    vec3 sum = vec3(0);
    for (int tap = 0; tap <= 2 * reach; ++tap) sum += weights[tap] * rows[own.y + tap][own.x];
    imageStore(result, ivec2(gl_GlobalInvocationID.xy), vec4(sum / 256, 1));
}
