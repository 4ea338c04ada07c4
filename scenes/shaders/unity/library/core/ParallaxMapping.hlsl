// Shifting the uv by a height map.
#ifndef UNITY_PARALLAX_MAPPING_INCLUDED
#define UNITY_PARALLAX_MAPPING_INCLUDED

#include "Tessera/ScriptablePipeline.hlsl"

float3 GetViewDirectionTangentSpace(float4 tangentWS, float3 normalWS, float3 viewDirectionWS) {
    return mul(CreateTangentToWorld(normalWS, tangentWS.xyz, tangentWS.w > 0.0 ? 1.0 : -1.0), viewDirectionWS) /
        length(normalWS);
}

// The bias of 0.42 tames the shift at grazing angles.
float2 ParallaxOffset1Step(float height, float amplitude, float3 viewDirectionTS) {
    float3 direction = normalize(viewDirectionTS);
    return direction.xy * ((height - 0.5) * amplitude / (direction.z + 0.42));
}

float2 ParallaxMapping(TEXTURE2D_PARAM(heights, state), float3 viewDirectionTS, float amplitude, float2 uv) {
    return ParallaxOffset1Step(SAMPLE_TEXTURE2D(heights, state, uv).g, amplitude, viewDirectionTS);
}

#endif
