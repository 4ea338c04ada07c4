// The one transform that a CGPROGRAM has without any include.
#ifndef UNITY_SHADER_UTILITIES_INCLUDED
#define UNITY_SHADER_UTILITIES_INCLUDED

#include "UnityShaderVariables.cginc"

// It goes through world space, so that all passes of an object get the very same depths. A given w is ignored.
float4 UnityObjectToClipPos(float3 position) {
    return mul(UNITY_MATRIX_VP, mul(unity_ObjectToWorld, float4(position, 1.0)));
}
float4 UnityObjectToClipPos(float4 position) { return UnityObjectToClipPos(position.xyz); }

#endif
