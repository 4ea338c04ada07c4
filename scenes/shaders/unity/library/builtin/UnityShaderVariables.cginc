// The built-in pipeline's variables. Every CGPROGRAM includes this.
#ifndef UNITY_SHADER_VARIABLES_INCLUDED
#define UNITY_SHADER_VARIABLES_INCLUDED

#include "HLSLSupport.cginc"
#include "Tessera/Variables.hlsl"

// The pass's own light.
float4 _WorldSpaceLightPos0;  // where it is with a w of 1, or the way to it with a w of 0
float4 _LightPositionRange;   // where it is, and 1 / range
float4 _LightShadowData;      // x is 1 - the shadow's strength
float4 unity_LightShadowBias;

// The four point lights of Shade4PointLights.
float4 unity_4LightPosX0, unity_4LightPosY0, unity_4LightPosZ0;
float4 unity_4LightAtten0;

// The lights of a Vertex pass, in view space.
float4 unity_LightColor[8];
float4 unity_LightPosition[8];
float4 unity_LightAtten[8];
float4 unity_SpotDirection[8];

// Nothing is baked, so this is only what a scene gives it.
UNITY_DECLARE_TEX2D(unity_Lightmap);

// Old names, which Unity rewrites when it imports a shader.
#define _Object2World unity_ObjectToWorld
#define _World2Object unity_WorldToObject
#define _LightMatrix0 unity_WorldToLight
#define unity_Scale float4(1, 1, 1, 1)
#define UNITY_MATRIX_TEXTURE0 float4x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)
#define UNITY_MATRIX_TEXTURE1 UNITY_MATRIX_TEXTURE0
#define UNITY_MATRIX_TEXTURE2 UNITY_MATRIX_TEXTURE0
#define UNITY_MATRIX_TEXTURE3 UNITY_MATRIX_TEXTURE0

#include "UnityShaderUtilities.cginc"

#endif
