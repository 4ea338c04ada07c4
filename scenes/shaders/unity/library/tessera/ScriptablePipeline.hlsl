// The variables, and the functions of the camera, that URP and HDRP both have.
#ifndef TESSERA_SCRIPTABLE_PIPELINE_INCLUDED
#define TESSERA_SCRIPTABLE_PIPELINE_INCLUDED

#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/Common.hlsl"
#include "Tessera/Instancing.hlsl"
#include "Tessera/Variables.hlsl"

float4 _TimeParameters;  // t, sin t, cos t
float4 _ScreenSize;      // width, height, 1 / width, 1 / height
float4 _RTHandleScale;   // 1, since a target is never larger than its picture

float4x4 unity_MatrixInvP;
float4x4 unity_MatrixInvVP;
float4x4 unity_MatrixPreviousM;
float4x4 unity_MatrixPreviousMI;
float4x4 _NonJitteredViewProjMatrix;
float4x4 _PrevViewProjMatrix;

#define UNITY_MATRIX_I_M unity_WorldToObject
#define UNITY_MATRIX_I_P unity_MatrixInvP
#define UNITY_MATRIX_I_VP unity_MatrixInvVP
#define UNITY_PREV_MATRIX_M unity_MatrixPreviousM
#define UNITY_PREV_MATRIX_I_M unity_MatrixPreviousMI

#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/SpaceTransforms.hlsl"

bool IsPerspectiveProjection() { return unity_OrthoParams.w == 0.0; }
float3 GetCameraPositionWS() { return _WorldSpaceCameraPos; }
float3 GetCurrentViewPosition() { return _WorldSpaceCameraPos; }
float3 GetViewForwardDir() { return -UNITY_MATRIX_V[2].xyz; }

// From a point towards the viewer.
float3 GetWorldSpaceViewDir(float3 positionWS) {
    return IsPerspectiveProjection() ? _WorldSpaceCameraPos - positionWS : -GetViewForwardDir();
}
float3 GetWorldSpaceNormalizeViewDir(float3 positionWS) { return normalize(GetWorldSpaceViewDir(positionWS)); }
float3 GetObjectSpaceNormalizeViewDir(float3 positionOS) {
    return TransformWorldToObjectDir(GetWorldSpaceViewDir(TransformObjectToWorld(positionOS)));
}

#endif
