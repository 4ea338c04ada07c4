// What all scriptable render pipelines share. It declares no variables. Its parts have a file each.
#ifndef UNITY_COMMON_INCLUDED
#define UNITY_COMMON_INCLUDED

#include "Tessera/Platform.hlsl"

// The packages of Unity 2022.3.
#define SHADER_LIBRARY_VERSION_MAJOR 14
#define SHADER_LIBRARY_VERSION_MINOR 0
#define VERSION_GREATER_EQUAL(major, minor) (14 > (major) || (14 == (major) && 0 >= (minor)))
#define VERSION_LOWER(major, minor) (!VERSION_GREATER_EQUAL(major, minor))
#define VERSION_EQUAL(major, minor) (14 == (major) && 0 == (minor))

// `real` is half where that is quicker, which it is not on a desktop.
#define HAS_HALF 0
#define REAL_IS_HALF 0
#define real float
#define real2 float2
#define real3 float3
#define real4 float4
#define real2x2 float2x2
#define real2x3 float2x3
#define real2x4 float2x4
#define real3x2 float3x2
#define real3x3 float3x3
#define real3x4 float3x4
#define real4x3 float4x3
#define real4x4 float4x4

#define FRONT_FACE_SEMANTIC SV_IsFrontFace
#define FRONT_FACE_TYPE bool
#define IS_FRONT_VFACE(facing, front, back) ((facing) ? (front) : (back))
#define VERTEXID_SEMANTIC SV_VertexID
#define INSTANCEID_SEMANTIC SV_InstanceID
#define ZERO_INITIALIZE(type, name) name = (type)0;
#define ZERO_INITIALIZE_ARRAY(type, name, count) \
    { for (int tessera_i = 0; tessera_i < count; ++tessera_i) name[tessera_i] = (type)0; }

#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/common/Textures.hlsl"
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/common/Maths.hlsl"
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/common/Random.hlsl"
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/common/Screen.hlsl"

#endif
