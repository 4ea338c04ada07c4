// Reading a reflection probe.
#ifndef UNITY_ENTITY_LIGHTING_INCLUDED
#define UNITY_ENTITY_LIGHTING_INCLUDED

#include "Tessera/Variables.hlsl"

// `decoding` is a texture's _HDR vector: a factor, an exponent for alpha, and in w whether alpha counts at all.
float3 DecodeHDREnvironment(float4 texel, float4 decoding) {
    return texel.rgb * (decoding.x * pow(max(lerp(1.0, texel.a, decoding.w), 0.0), decoding.y));
}

float PerceptualRoughnessToMipmapLevel(float perceptualRoughness) {
    return perceptualRoughness * UNITY_SPECCUBE_LOD_STEPS;
}

#endif
