// URP's own ShadowCaster pass, which other shaders borrow: ShadowPassVertex and ShadowPassFragment.
#ifndef UNIVERSAL_SHADOW_CASTER_PASS_INCLUDED
#define UNIVERSAL_SHADOW_CASTER_PASS_INCLUDED

#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Shadows.hlsl"
#include "Packages/com.unity.render-pipelines.universal/Shaders/ShapePass.hlsl"

float3 _LightDirection;
float3 _LightPosition;

float4 GetShadowPositionHClip(Attributes vertex) {
    float3 position = TransformObjectToWorld(vertex.positionOS.xyz);
#ifdef _CASTING_PUNCTUAL_LIGHT_SHADOW
    float3 toLight = normalize(_LightPosition - position);
#else
    float3 toLight = _LightDirection;
#endif
    return TransformWorldToHClip(ApplyShadowBias(position, TransformObjectToWorldNormal(vertex.normalOS), toLight));
}

Varyings ShadowPassVertex(Attributes vertex) {
    Varyings placed = tessera_PlaceShape(vertex);
    placed.positionCS = GetShadowPositionHClip(vertex);
    return placed;
}

half4 ShadowPassFragment(Varyings pixel) : SV_Target {
    tessera_CutHoles(pixel);
    return 0.0;
}

#endif
