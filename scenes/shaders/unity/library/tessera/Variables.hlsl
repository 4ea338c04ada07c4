// The variables that all of Unity's render pipelines give under the same names. The frame fills those that are read.
#ifndef TESSERA_VARIABLES_INCLUDED
#define TESSERA_VARIABLES_INCLUDED

// The time t in seconds.
float4 _Time;            // t / 20, t, 2 t, 3 t
float4 _SinTime;         // the sines of t / 8, t / 4, t / 2 and t
float4 _CosTime;         // their cosines
float4 unity_DeltaTime;  // a frame's length and its inverse, twice

// The camera.
float3 _WorldSpaceCameraPos;
float4 _ProjectionParams;  // -1 if the projection is flipped and else 1, near, far, 1 / far
float4 _ScreenParams;      // width, height, 1 + 1 / width, 1 + 1 / height
float4 _ZBufferParams;     // for Linear01Depth in x and y, and for LinearEyeDepth in z and w
float4 unity_OrthoParams;  // half the width and the height; w is 1 for an orthographic camera
float4 unity_CameraWorldClipPlanes[6];
float4x4 unity_CameraProjection;  // in OpenGL's form on every platform
float4x4 unity_CameraInvProjection;
float4x4 unity_WorldToCamera;  // with +z ahead, unlike the view matrix
float4x4 unity_CameraToWorld;

// The draw, whose view is a light's in a shadow pass.
float4x4 unity_MatrixV;
float4x4 unity_MatrixInvV;
float4x4 glstate_matrix_projection;
float4x4 unity_MatrixVP;

// The object.
float4x4 unity_ObjectToWorld;
float4x4 unity_WorldToObject;
float4 unity_WorldTransformParams;  // w is -1 if it is mirrored
float4 unity_LODFade;

#define UNITY_MATRIX_M unity_ObjectToWorld
#define UNITY_MATRIX_V unity_MatrixV
#define UNITY_MATRIX_I_V unity_MatrixInvV
#define UNITY_MATRIX_P glstate_matrix_projection
#define UNITY_MATRIX_VP unity_MatrixVP
#define UNITY_MATRIX_MV mul(unity_MatrixV, unity_ObjectToWorld)
#define UNITY_MATRIX_MVP mul(unity_MatrixVP, unity_ObjectToWorld)
#define UNITY_MATRIX_T_MV transpose(UNITY_MATRIX_MV)
#define UNITY_MATRIX_IT_MV transpose(mul(unity_WorldToObject, unity_MatrixInvV))

float4 unity_FogColor;
float4 unity_FogParams;

// Ambient light.
float4 unity_AmbientSky;
float4 unity_AmbientEquator;
float4 unity_AmbientGround;
float4 glstate_lightmodel_ambient;
#define UNITY_LIGHTMODEL_AMBIENT (glstate_lightmodel_ambient * 2.0)
float4 unity_SHAr, unity_SHAg, unity_SHAb;
float4 unity_SHBr, unity_SHBg, unity_SHBb;
float4 unity_SHC;

// The sky as a reflection probe. Its mip level is the perceptual roughness times the number of steps.
TextureCube unity_SpecCube0;
SamplerState samplerunity_SpecCube0;
float4 unity_SpecCube0_HDR;
float4 unity_SpecCube0_BoxMin, unity_SpecCube0_BoxMax, unity_SpecCube0_ProbePosition;
#define UNITY_SPECCUBE_LOD_STEPS 4

// There is no second probe, and nothing is baked.
#define unity_SpecCube1 unity_SpecCube0
#define unity_SpecCube1_HDR unity_SpecCube0_HDR
#define unity_SpecCube1_BoxMin unity_SpecCube0_BoxMin
#define unity_SpecCube1_BoxMax unity_SpecCube0_BoxMax
#define unity_SpecCube1_ProbePosition unity_SpecCube0_ProbePosition
static const float4 unity_LightmapST = float4(1, 1, 0, 0);
static const float4 unity_DynamicLightmapST = float4(1, 1, 0, 0);
static const float4 unity_ProbesOcclusion = float4(1, 1, 1, 1);

#endif
