// URP's shadows, read from Tessera's maps. A "shadow coordinate" here is the place in the world.
#ifndef UNIVERSAL_SHADOWS_INCLUDED
#define UNIVERSAL_SHADOWS_INCLUDED

#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/CommonMaterial.hlsl"
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
#include "Tessera/Lights.hlsl"

#ifndef _RECEIVE_SHADOWS_OFF
#if defined(_MAIN_LIGHT_SHADOWS) || defined(_MAIN_LIGHT_SHADOWS_CASCADE) || defined(_MAIN_LIGHT_SHADOWS_SCREEN)
#define MAIN_LIGHT_CALCULATE_SHADOWS
#ifndef _MAIN_LIGHT_SHADOWS_CASCADE
#define REQUIRES_VERTEX_SHADOW_COORD_INTERPOLATOR
#endif
#endif
#ifdef _ADDITIONAL_LIGHT_SHADOWS
#define ADDITIONAL_LIGHT_CALCULATE_SHADOWS
#endif
#endif
#define REQUIRES_WORLD_SPACE_POS_INTERPOLATOR

#define BEYOND_SHADOW_FAR(shadowCoord) false
#define SAMPLE_SHADOWMASK(lightmapUV) half4(1, 1, 1, 1)

float4 _ShadowBias;  // Along the light and along the normal.

float4 TransformWorldToShadowCoord(float3 positionWS) { return float4(positionWS, 1.0); }
float4 GetShadowCoord(VertexPositionInputs places) { return TransformWorldToShadowCoord(places.positionWS); }

half ComputeCascadeIndex(float3 positionWS) {
    TesseraLight light = tessera_PassLight();
    return tessera_ShadowLayer(light, positionWS) - light.firstShadowView;
}

// The strength, and 1 for soft shadows.
half4 GetMainLightShadowParams() {
    TesseraLight light = tessera_PassLight();
    return half4(light.shadowStrength, light.shadows == TESSERA_SOFT_SHADOWS, 0, 0);
}
half GetMainLightShadowStrength() { return GetMainLightShadowParams().x; }
half GetMainLightShadowFade(float3 positionWS) { return tessera_ShadowFade(tessera_EyeDepth(positionWS)); }
half GetAdditionalLightShadowFade(float3 positionWS) { return GetMainLightShadowFade(positionWS); }
half GetShadowFade(float3 positionWS) { return GetMainLightShadowFade(positionWS); }

half MainLightRealtimeShadow(float4 shadowCoord) {
#ifdef MAIN_LIGHT_CALCULATE_SHADOWS
    return tessera_Shadow(tessera_PassLight(), shadowCoord.xyz, 0.0);
#else
    return 1.0;
#endif
}

// The index is one that GetPerObjectLightIndex gave.
half AdditionalLightRealtimeShadow(int index, float3 positionWS, half3 lightDirection = 0.0) {
#ifdef ADDITIONAL_LIGHT_CALCULATE_SHADOWS
    return tessera_Shadow(tessera_Lights[index], positionWS, 0.0);
#else
    return 1.0;
#endif
}

// Nothing is baked, so a shadow mask changes nothing.
half MainLightShadow(float4 shadowCoord, float3 positionWS, half4 mask, half4 channels) {
    return MainLightRealtimeShadow(shadowCoord);
}
half AdditionalLightShadow(int index, float3 positionWS, half3 lightDirection, half4 mask, half4 channels) {
    return AdditionalLightRealtimeShadow(index, positionWS);
}
static const half4 _MainLightOcclusionProbes = half4(0, 0, 0, 0);

// For a ShadowCaster pass.
float3 ApplyShadowBias(float3 positionWS, float3 normalWS, float3 lightDirection) {
    float grazing = 1.0 - saturate(dot(normalWS, lightDirection));
    return positionWS + lightDirection * _ShadowBias.x + normalWS * (grazing * _ShadowBias.y);
}
float4 ApplyShadowClamping(float4 positionCS) {
    float nearPlane = positionCS.w * UNITY_NEAR_CLIP_VALUE;
#if UNITY_REVERSED_Z
    return float4(positionCS.xy, min(positionCS.z, nearPlane), positionCS.w);
#else
    return float4(positionCS.xy, max(positionCS.z, nearPlane), positionCS.w);
#endif
}

#endif
