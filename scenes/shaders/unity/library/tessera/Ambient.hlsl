// Light from all around, for all render pipelines. It is linear in either colour space.
#ifndef TESSERA_AMBIENT_INCLUDED
#define TESSERA_AMBIENT_INCLUDED

#include "Tessera/Variables.hlsl"

// The sky's matte light, in the order of harmonics_at in pipeline/shaders/environment.cpp. It reads as 0 without a sky.
StructuredBuffer<float4> tessera_Harmonics;

// The constant and linear bands of the spherical harmonics. The normal's w is 1.
float3 tessera_LowBands(float4 n) {
    float3 even = float3(dot(unity_SHAr, n), dot(unity_SHAg, n), dot(unity_SHAb, n));
    return even + tessera_Harmonics[0].rgb * n.w + tessera_Harmonics[1].rgb * n.x + tessera_Harmonics[2].rgb * n.y +
           tessera_Harmonics[3].rgb * n.z;
}

// The quadratic band. Writing 3 z^2 - 1 without its 1 makes it vanish for a normal of 0, which asks for the mean.
float3 tessera_HighBand(float3 n) {
    float3 squared = n * n;
    return tessera_Harmonics[4].rgb * (n.x * n.y) + tessera_Harmonics[5].rgb * (n.y * n.z) +
           tessera_Harmonics[6].rgb * (n.z * n.x) + tessera_Harmonics[7].rgb * dot(squared, float3(-1, -1, 2)) +
           tessera_Harmonics[8].rgb * (squared.x - squared.y);
}

float3 tessera_Ambient(float3 normal) {
    return max(tessera_LowBands(float4(normal, 1.0)) + tessera_HighBand(normal), 0.0);
}

#endif
