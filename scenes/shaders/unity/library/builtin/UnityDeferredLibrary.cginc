// For a deferred light pass: which point a pixel shows, and how much of the light reaches it.
#ifndef UNITY_DEFERRED_LIBRARY_INCLUDED
#define UNITY_DEFERRED_LIBRARY_INCLUDED

#include "UnityCG.cginc"
#include "UnityShadowLibrary.cginc"

UNITY_DECLARE_DEPTH_TEXTURE(_CameraDepthTexture);

float _LightAsQuad;  // 1 if the light covers the screen, and its mesh's normals are the view rays.
float4 _LightDir;    // The way that it shines.
float4 _LightPos;    // Where it is, and 1 / range^2.
float4 _LightColor;
float4x4 unity_WorldToLight;
sampler2D _LightTextureB0;
#if defined(POINT_COOKIE)
samplerCUBE _LightTexture0;
#else
sampler2D _LightTexture0;
#endif

#include "Tessera/PassLight.cginc"

struct unity_v2f_deferred {
    float4 pos : SV_POSITION;
    float4 uv : TEXCOORD0;
    float3 ray : TEXCOORD1;  // From the eye, with +z ahead.
};

unity_v2f_deferred vert_deferred(float4 vertex : POSITION, float3 normal : NORMAL) {
    unity_v2f_deferred corner;
    corner.pos = UnityObjectToClipPos(vertex);
    corner.uv = ComputeScreenPos(corner.pos);
    // Only the ray's line matters. Negating x and y makes that the line which +z ahead would give.
    corner.ray = lerp(UnityObjectToViewPos(vertex) * float3(-1, -1, 1), normal, _LightAsQuad);
    return corner;
}

half UnityDeferredComputeShadow(float3 position, float fadeDistance, float2 uv) {
    return tessera_PassShadow(position, 0.0);
}
half UnityDeferredSampleRealtimeShadow(half fade, float3 position, float2 uv) {
    return tessera_PassShadow(position, 0.0);
}

// `lightDirection` points to the light, and `attenuation` is falloff x cookie x shadow.
void UnityDeferredCalculateLightParams(unity_v2f_deferred pixel, out float3 position, out float2 uv,
                                       out half3 lightDirection, out float attenuation, out float fadeDistance) {
    uv = pixel.uv.xy / pixel.uv.w;
    float eyeDepth = Linear01Depth(SAMPLE_DEPTH_TEXTURE(_CameraDepthTexture, uv)) * _ProjectionParams.z;
    position = mul(unity_CameraToWorld, float4(pixel.ray * (eyeDepth / pixel.ray.z), 1.0)).xyz;
    fadeDistance = UnityComputeShadowFadeDistance(position, eyeDepth);
#if defined(POINT) || defined(POINT_COOKIE) || defined(SPOT)
    lightDirection = normalize(_LightPos.xyz - position);
#else
    lightDirection = -_LightDir.xyz;
#endif
    attenuation = tessera_PassLightShape(position) * UnityDeferredComputeShadow(position, fadeDistance, uv);
}

#endif
