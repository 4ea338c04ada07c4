#version 450
// On a GPU nearly every line of this is a race. Here it has one result.
layout(local_size_x = 8, local_size_y = 5) in;
layout(rgba32f) uniform image2D canvas;
layout(std430) buffer Counts { uint tickets; float sums[7]; };

shared float mixed[16];

void main() {
    uint own = gl_LocalInvocationIndex, ticket = atomicAdd(tickets, 1u);
    mixed[own * 7u % 16u] += sqrt(float(ticket));
    barrier();
    sums[ticket % 7u] = sums[(ticket + 3u) % 7u] * 0.5 + mixed[own % 16u];
    ivec2 at = ivec2(ticket * 13u % 32u, ticket * 5u % 23u);
    imageStore(canvas, at, imageLoad(canvas, at.yx) * 0.5 + vec4(sums[own % 7u], gl_GlobalInvocationID.xy, ticket));
}
