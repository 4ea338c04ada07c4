// How shadows fade with distance, for the forward and the deferred path.
#ifndef UNITY_BUILTIN_SHADOW_LIBRARY_INCLUDED
#define UNITY_BUILTIN_SHADOW_LIBRARY_INCLUDED

#include "UnityShaderVariables.cginc"
#include "Tessera/Lights.hlsl"

#define unityShadowCoord float
#define unityShadowCoord2 float2
#define unityShadowCoord3 float3
#define unityShadowCoord4 float4
#define unityShadowCoord4x4 float4x4

float UnityComputeShadowFadeDistance(float3 position, float eyeDepth) { return eyeDepth; }
half UnityComputeShadowFade(float fadeDistance) { return tessera_ShadowFade(fadeDistance); }

// Nothing is baked.
fixed UnitySampleBakedOcclusion(float2 lightmapUV, float3 position) { return 1.0; }
half UnityMixRealtimeAndBakedShadows(half realtime, half baked, half fade) {
    return min(saturate(realtime + fade), baked);
}

#endif
