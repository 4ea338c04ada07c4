// The Universal Render Pipeline's variables and common helpers.
#ifndef UNIVERSAL_PIPELINE_CORE_INCLUDED
#define UNIVERSAL_PIPELINE_CORE_INCLUDED

#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/Packing.hlsl"
#include "Tessera/ScriptablePipeline.hlsl"
#include "Tessera/Fog.hlsl"

// Every light reaches every object by a plain loop.
#define USE_FORWARD_PLUS 0
#define MAX_VISIBLE_LIGHTS 256

float4 _MainLightPosition;  // The way to it.
float4 _MainLightColor;
float4 _ScaledScreenParams;
float4 _ScaleBiasRt;
static const float2 _GlobalMipBias = float2(0, 1);

// A lit pixel's place and surroundings.
struct InputData {
    float3 positionWS;
    float4 positionCS;
    float3 normalWS;
    half3 viewDirectionWS;
    float4 shadowCoord;
    half fogCoord;
    half3 vertexLighting;
    half3 bakedGI;
    float2 normalizedScreenSpaceUV;
    half4 shadowMask;
    half3x3 tangentToWorld;
};

struct VertexPositionInputs {
    float3 positionWS;
    float3 positionVS;
    float4 positionCS;
    float4 positionNDC;  // Its xy over its w is the screen's uv.
};

struct VertexNormalInputs {
    float3 tangentWS;
    float3 bitangentWS;
    float3 normalWS;
};

float4 ComputeScreenPos(float4 positionCS) {
    return float4(0.5 * (float2(positionCS.x, positionCS.y * _ProjectionParams.x) + positionCS.w), positionCS.zw);
}

VertexPositionInputs GetVertexPositionInputs(float3 positionOS) {
    float3 world = TransformObjectToWorld(positionOS);
    float4 projected = TransformWorldToHClip(world);
    VertexPositionInputs places = {world, TransformWorldToView(world), projected, ComputeScreenPos(projected)};
    return places;
}

VertexNormalInputs GetVertexNormalInputs(float3 normalOS) {
    VertexNormalInputs axes = {float3(1, 0, 0), float3(0, 1, 0), TransformObjectToWorldNormal(normalOS)};
    return axes;
}
VertexNormalInputs GetVertexNormalInputs(float3 normalOS, float4 tangentOS) {
    float3x3 rows = CreateTangentToWorld(TransformObjectToWorldNormal(normalOS),
                                         TransformObjectToWorldDir(tangentOS.xyz), tangentOS.w);
    VertexNormalInputs axes = {rows[0], rows[1], rows[2]};
    return axes;
}

float3 NormalizeNormalPerVertex(float3 normal) { return normalize(normal); }
float3 NormalizeNormalPerPixel(float3 normal) { return SafeNormalize(normal); }

float4 GetScaledScreenParams() { return _ScaledScreenParams; }
// From a fragment shader's SV_POSITION.
float2 GetNormalizedScreenSpaceUV(float2 pixel) { return pixel / _ScaledScreenParams.xy; }
float2 GetNormalizedScreenSpaceUV(float4 pixel) { return GetNormalizedScreenSpaceUV(pixel.xy); }

// The eye depth, for an orthographic camera.
float LinearDepthToEyeDepth(float depth) {
    return lerp(_ProjectionParams.z, _ProjectionParams.y, abs(depth - UNITY_RAW_FAR_CLIP_VALUE));
}

half AlphaDiscard(half alpha, half cutoff, half offset = 0.0) {
#ifdef _ALPHATEST_ON
    clip(alpha - cutoff + offset);
#endif
    return alpha;
}
bool IsSurfaceTypeOpaque(half surfaceType) { return surfaceType == 0.0; }
bool IsSurfaceTypeTransparent(half surfaceType) { return surfaceType != 0.0; }
half OutputAlpha(half alpha, bool transparent = false) { return transparent ? alpha : 1.0; }
half3 AlphaModulate(half3 albedo, half alpha) {
#ifdef _ALPHAMODULATE_ON
    return lerp(half3(1, 1, 1), albedo, alpha);
#else
    return albedo;
#endif
}

// A "fog factor" is what a vertex passes on. It is linear in depth, so that it can be interpolated.
float ComputeFogFactorZ0ToFar(float distance) {
#if defined(FOG_LINEAR)
    return saturate(tessera_FogVisibility(distance));
#elif defined(TESSERA_FOG)
    return distance * unity_FogParams.x;
#else
    return 0.0;
#endif
}
float ComputeFogFactor(float clipZ) { return ComputeFogFactorZ0ToFar(UNITY_Z_0_FAR_FROM_CLIPSPACE(clipZ)); }
float InitializeInputDataFog(float4 positionWS, float vertexFactor) {
    return ComputeFogFactorZ0ToFar(max(-TransformWorldToView(positionWS.xyz).z - _ProjectionParams.y, 0.0));
}

// How much of a surface's own colour is left.
float ComputeFogIntensity(float factor) {
#if defined(FOG_LINEAR)
    return factor;
#elif defined(FOG_EXP)
    return saturate(exp2(-factor));
#elif defined(FOG_EXP2)
    return saturate(exp2(-factor * factor));
#else
    return 0.0;
#endif
}
float3 MixFogColor(float3 color, float3 fogColor, float factor) {
#ifdef TESSERA_FOG
    return lerp(fogColor, color, ComputeFogIntensity(factor));
#else
    return color;
#endif
}
float3 MixFog(float3 color, float factor) { return MixFogColor(color, unity_FogColor.rgb, factor); }

// Every object is on all rendering layers, and no level of detail is ever fading.
uint GetMeshRenderingLayer() { return 0xFFFFFFFFu; }
bool IsMatchingLightLayer(uint lightLayers, uint objectLayers) { return (lightLayers & objectLayers) != 0; }
void LODFadeCrossFade(float4 pixel) {}
#define SETUP_DEBUG_TEXTURE_DATA(inputData, uv, texture)

#endif
