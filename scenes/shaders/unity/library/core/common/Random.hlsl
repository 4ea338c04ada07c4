// Part of Common.hlsl: noise from integers.

// One round of Bob Jenkins's one-at-a-time hash, with its final mixing.
uint JenkinsHash(uint x) {
    x *= 1025u;
    x = (x ^ x >> 6) * 9u;
    return (x ^ x >> 11) * 32769u;
}
uint JenkinsHash(uint2 v) { return JenkinsHash(v.x ^ JenkinsHash(v.y)); }
uint JenkinsHash(uint3 v) { return JenkinsHash(v.x ^ JenkinsHash(v.yz)); }
uint JenkinsHash(uint4 v) { return JenkinsHash(v.x ^ JenkinsHash(v.yzw)); }

// The low 23 bits as a number in [0, 1).
float ConstructFloat(uint bits) { return (bits & 0x7FFFFFu) / 8388608.0; }

float GenerateHashedRandomFloat(uint x) { return ConstructFloat(JenkinsHash(x)); }
float GenerateHashedRandomFloat(uint2 v) { return ConstructFloat(JenkinsHash(v)); }
float GenerateHashedRandomFloat(uint3 v) { return ConstructFloat(JenkinsHash(v)); }
float GenerateHashedRandomFloat(uint4 v) { return ConstructFloat(JenkinsHash(v)); }

// Schechter and Bridson's hash, in 0..1.
float Hash(uint x) {
    x = (x ^ 2747636419u) * 2654435769u;
    x = (x ^ x >> 16) * 2654435769u;
    x = (x ^ x >> 16) * 2654435769u;
    return x / 4294967296.0;
}

// Jimenez, "Next Generation Post Processing in Call of Duty: Advanced Warfare" (2014).
float InterleavedGradientNoise(float2 pixel, int frame) {
    pixel += frame * float2(47.0, 17.0) * 0.695;
    return frac(52.9829189 * frac(dot(pixel, float2(0.06711056, 0.00583715))));
}
