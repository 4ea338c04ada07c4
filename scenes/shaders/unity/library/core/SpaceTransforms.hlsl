// Between object (OS), world (WS), view (VS), clip (CS or HClip) and tangent (TS) space.
#ifndef UNITY_SPACE_TRANSFORMS_INCLUDED
#define UNITY_SPACE_TRANSFORMS_INCLUDED

// A pipeline of the user's own declares the variables, and defines the UNITY_MATRIX_ macros before it includes this.
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/Common.hlsl"

float4x4 GetObjectToWorldMatrix() { return UNITY_MATRIX_M; }
float4x4 GetWorldToObjectMatrix() { return UNITY_MATRIX_I_M; }
float4x4 GetPrevObjectToWorldMatrix() { return UNITY_PREV_MATRIX_M; }
float4x4 GetPrevWorldToObjectMatrix() { return UNITY_PREV_MATRIX_I_M; }
float4x4 GetWorldToViewMatrix() { return UNITY_MATRIX_V; }
float4x4 GetViewToWorldMatrix() { return UNITY_MATRIX_I_V; }
float4x4 GetViewToHClipMatrix() { return UNITY_MATRIX_P; }
float4x4 GetWorldToHClipMatrix() { return UNITY_MATRIX_VP; }
float GetOddNegativeScale() { return unity_WorldTransformParams.w < 0.0 ? -1.0 : 1.0; }

// World space is not relative to the camera.
float3 GetAbsolutePositionWS(float3 position) { return position; }
float3 GetCameraRelativePositionWS(float3 position) { return position; }

float3 TransformObjectToWorld(float3 position) { return mul(UNITY_MATRIX_M, float4(position, 1.0)).xyz; }
float3 TransformWorldToObject(float3 position) { return mul(UNITY_MATRIX_I_M, float4(position, 1.0)).xyz; }
float3 TransformWorldToView(float3 position) { return mul(UNITY_MATRIX_V, float4(position, 1.0)).xyz; }
float3 TransformViewToWorld(float3 position) { return mul(UNITY_MATRIX_I_V, float4(position, 1.0)).xyz; }
float4 TransformWorldToHClip(float3 position) { return mul(UNITY_MATRIX_VP, float4(position, 1.0)); }
float4 TransformWViewToHClip(float3 position) { return mul(UNITY_MATRIX_P, float4(position, 1.0)); }
float4 TransformObjectToHClip(float3 position) { return TransformWorldToHClip(TransformObjectToWorld(position)); }

float3 tessera_Turn(float3x3 rotation, float3 direction, bool toUnit) {
    float3 turned = mul(rotation, direction);
    return toUnit ? SafeNormalize(turned) : turned;
}
float3 TransformObjectToWorldDir(float3 direction, bool toUnit = true) {
    return tessera_Turn((float3x3)UNITY_MATRIX_M, direction, toUnit);
}
float3 TransformWorldToObjectDir(float3 direction, bool toUnit = true) {
    return tessera_Turn((float3x3)UNITY_MATRIX_I_M, direction, toUnit);
}
float3 TransformWorldToViewDir(float3 direction, bool toUnit = false) {
    return tessera_Turn((float3x3)UNITY_MATRIX_V, direction, toUnit);
}
float3 TransformViewToWorldDir(float3 direction, bool toUnit = false) {
    return tessera_Turn((float3x3)UNITY_MATRIX_I_V, direction, toUnit);
}
float3 TransformWorldToHClipDir(float3 direction, bool toUnit = false) {
    return tessera_Turn((float3x3)UNITY_MATRIX_VP, direction, toUnit);
}

// A normal takes the inverse transpose, to stay square to a stretched surface.
float3 TransformObjectToWorldNormal(float3 normal, bool toUnit = true) {
    return tessera_Turn(transpose((float3x3)UNITY_MATRIX_I_M), normal, toUnit);
}
float3 TransformWorldToObjectNormal(float3 normal, bool toUnit = true) {
    return tessera_Turn(transpose((float3x3)UNITY_MATRIX_M), normal, toUnit);
}
float3 TransformWorldToViewNormal(float3 normal, bool toUnit = false) {
    return TransformWorldToViewDir(normal, toUnit);
}
float3 TransformViewToWorldNormal(float3 normal, bool toUnit = false) {
    return TransformViewToWorldDir(normal, toUnit);
}

// Its rows are the tangent, the bitangent and the normal.
float3x3 CreateTangentToWorld(float3 normal, float3 tangent, float handedness) {
    return float3x3(tangent, cross(normal, tangent) * (handedness * GetOddNegativeScale()), normal);
}
float3 TransformTangentToWorld(float3 direction, float3x3 axes, bool toUnit = false) {
    return tessera_Turn(transpose(axes), direction, toUnit);
}
float3 TransformTangentToWorldDir(float3 direction, float3x3 axes, bool toUnit = false) {
    return TransformTangentToWorld(direction, axes, toUnit);
}

// Interpolated axes are not square to each other, so this takes the true inverse, up to its size.
float3 TransformWorldToTangent(float3 direction, float3x3 axes, bool toUnit = true) {
    float3x3 cofactors = float3x3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    return tessera_Turn(cofactors, direction * FastSign(dot(axes[0], cofactors[0])), toUnit);
}
float3 TransformWorldToTangentDir(float3 direction, float3x3 axes, bool toUnit = false) {
    return tessera_Turn(axes, direction, toUnit);
}
float3 TransformTangentToObject(float3 normal, float3x3 axes) {
    return TransformWorldToObjectNormal(TransformTangentToWorld(normal, axes));
}
float3 TransformObjectToTangent(float3 normal, float3x3 axes) {
    return TransformWorldToTangent(TransformObjectToWorldNormal(normal, false), axes);
}

#endif
