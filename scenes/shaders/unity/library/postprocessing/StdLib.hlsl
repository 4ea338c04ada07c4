// What an effect for the Post Processing package (version 2) starts from: VertDefault, and a few helpers.
#ifndef UNITY_POSTFX_STDLIB
#define UNITY_POSTFX_STDLIB

#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/Common.hlsl"
#include "Tessera/Stereo.hlsl"

#define TEXTURE2D_SAMPLER2D(name, state) Texture2D name; SamplerState state
#define TEXTURE3D_SAMPLER3D(name, state) Texture3D name; SamplerState state
#define SAMPLER2D(name) SamplerState name
#define EPSILON 1e-4
#define FLT_EPSILON 1.192092896e-7

// This package has these two the other way round.
#undef TEXTURE2D_ARGS
#undef TEXTURE2D_PARAM
#define TEXTURE2D_ARGS(name, state) Texture2D name, SamplerState state
#define TEXTURE2D_PARAM(name, state) name, state

// Effects declare whatever else they need of tessera/Variables.hlsl themselves.
float4x4 unity_CameraProjection, unity_MatrixVP, unity_ObjectToWorld, unity_WorldToCamera;
float3 _WorldSpaceCameraPos;
float4 _ProjectionParams, _ScreenParams, _ZBufferParams, unity_OrthoParams;
float4 _Time, _SinTime, _CosTime, unity_DeltaTime;

// The first serves an orthographic camera too.
float Linear01Depth(float depth) {
    return unity_OrthoParams.w == 0.0 ? Linear01Depth(depth,
                                                      _ZBufferParams) : 1.0 - abs(depth - UNITY_RAW_FAR_CLIP_VALUE);
}
float LinearEyeDepth(float depth) { return LinearEyeDepth(depth, _ZBufferParams); }

float3 DecodeViewNormalStereo(float4 texel) {
    float2 onPlane = 1.7777 * (2.0 * texel.xy - 1.0);
    return float3(2.0 * onPlane, 1.0 - dot(onPlane, onPlane)) / (1.0 + dot(onPlane, onPlane));
}

float2 TransformTriangleVertexToUV(float2 vertex) { return vertex * 0.5 + 0.5; }

struct AttributesDefault {
    float3 vertex : POSITION;
};

struct VaryingsDefault {
    float4 vertex : SV_POSITION;
    float2 texcoord : TEXCOORD0;
    float2 texcoordStereo : TEXCOORD1;
};

VaryingsDefault VertDefault(AttributesDefault corner) {
    float2 uv = corner.vertex.xy * TESSERA_CLIP_TO_UV + 0.5;
    VaryingsDefault placed = {corner.vertex.xy, 0.0, 1.0, uv, uv};
    return placed;
}

#endif
