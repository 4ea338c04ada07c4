// The High Definition Render Pipeline's variables: what custom passes and post-processing need. Unlike HDRP's own
// world space, this one is not relative to the camera.
#ifndef UNITY_SHADER_VARIABLES_INCLUDED
#define UNITY_SHADER_VARIABLES_INCLUDED

#include "Tessera/ScriptablePipeline.hlsl"

#define _ViewMatrix UNITY_MATRIX_V
#define _InvViewMatrix UNITY_MATRIX_I_V
#define _ProjMatrix UNITY_MATRIX_P
#define _InvProjMatrix UNITY_MATRIX_I_P
#define _ViewProjMatrix UNITY_MATRIX_VP
#define _InvViewProjMatrix UNITY_MATRIX_I_VP
#define UNITY_MATRIX_UNJITTERED_VP _NonJitteredViewProjMatrix
#define UNITY_MATRIX_PREV_VP _PrevViewProjMatrix
#define _PostProcessScreenSize _ScreenSize
#define _RTHandlePostProcessScale _RTHandleScale

SamplerState s_point_clamp_sampler, s_linear_clamp_sampler, s_linear_repeat_sampler;
SamplerState s_trilinear_clamp_sampler, s_trilinear_repeat_sampler;

Texture2D _CameraDepthTexture;
SamplerState sampler_CameraDepthTexture;
Texture2D _CameraOpaqueTexture;

float LoadCameraDepth(uint2 pixel) { return LOAD_TEXTURE2D(_CameraDepthTexture, pixel).r; }
float SampleCameraDepth(float2 uv) { return LoadCameraDepth(uint2(uv * _ScreenSize.xy)); }
float3 LoadCameraColor(uint2 pixel) { return LOAD_TEXTURE2D(_CameraOpaqueTexture, pixel).rgb; }
float3 SampleCameraColor(float2 uv) { return _CameraOpaqueTexture.SampleLevel(s_linear_clamp_sampler, uv, 0).rgb; }

// Colours are not pre-exposed.
float GetCurrentExposureMultiplier() { return 1.0; }
float GetInverseCurrentExposureMultiplier() { return 1.0; }
float3 GetPrimaryCameraPosition() { return _WorldSpaceCameraPos; }

// Keep a filter's taps within the picture.
float2 ClampAndScaleUV(float2 uv, float2 texelSize, float texels) { return min(uv, 1.0 - texels * texelSize); }
float2 ClampAndScaleUVForBilinear(float2 uv, float2 texelSize) { return ClampAndScaleUV(uv, texelSize, 0.5); }
float2 ClampAndScaleUVForBilinear(float2 uv) { return ClampAndScaleUVForBilinear(uv, _ScreenSize.zw); }
float2 ClampAndScaleUVForBilinearPostProcessTexture(float2 uv) { return ClampAndScaleUVForBilinear(uv); }
float2 ClampAndScaleUVForPoint(float2 uv) { return min(uv, 1.0); }

#endif
