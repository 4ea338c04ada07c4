// What a lighting function is told of the light.
#ifndef UNITY_LIGHTING_COMMON_INCLUDED
#define UNITY_LIGHTING_COMMON_INCLUDED

fixed4 _LightColor0;
fixed4 _SpecColor;

struct UnityLight {
    half3 color;  // Times its attenuation.
    half3 dir;    // Towards it.
    half ndotl;   // Never filled in.
};

struct UnityIndirect {
    half3 diffuse;
    half3 specular;
};

struct UnityGI {
    UnityLight light;
    UnityIndirect indirect;
};

// What UnityGlobalIllumination makes a UnityGI of.
struct UnityGIInput {
    UnityLight light;
    float3 worldPos;
    half3 worldViewDir;
    half atten;
    half3 ambient;  // The vertex lights.
    float4 lightmapUV;
    float4 boxMin[2];
    float4 boxMax[2];
    float4 probePosition[2];
    float4 probeHDR[2];
};

#endif
