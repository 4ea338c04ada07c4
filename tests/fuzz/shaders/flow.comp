#version 450
layout(local_size_x = 5, local_size_y = 4) in;
layout(constant_id = 0) const int count = 3;
layout(binding = 0, std430) buffer Data { uint head; vec2 pairs[]; } data[2];
layout(binding = 1, r32ui) uniform uimage2D counts;
shared float sums[20];

float walk(inout float x, int steps) {
    float table[70];
    for (int i = 0; i < steps; ++i) {
        switch (i & 3) {
            case 0: x += table[int(x)];
            case 1: continue;
            default: if (x > 4.0) return sqrt(x);
        }
        table[i] = x;
    }
    return ldexp(x, steps);
}

void main() {
    uint own = gl_LocalInvocationIndex;
    float x = data[own & 1u].pairs[own / 3u].y;
    sums[own] = walk(x, int(own) % (count + 4));
    barrier();
    data[0].pairs[own].x = sums[19u - own] + float(data[1].pairs.length());
    imageAtomicMax(counts, ivec2(own), atomicAdd(data[1].head, 1u));
}
