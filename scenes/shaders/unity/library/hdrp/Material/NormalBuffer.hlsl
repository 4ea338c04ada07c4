// The normals of the opaque objects. Their roughness is not kept, and reads as 1.
#ifndef UNITY_NORMAL_BUFFER_INCLUDED
#define UNITY_NORMAL_BUFFER_INCLUDED

#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/CommonMaterial.hlsl"
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/Packing.hlsl"

Texture2D _CameraNormalsTexture;

struct NormalData {
    float3 normalWS;
    float perceptualRoughness;
};

void DecodeFromNormalBuffer(uint2 pixel, out NormalData found) {
    found.normalWS = _CameraNormalsTexture.Load(int3(pixel, 0)).xyz;
    found.perceptualRoughness = 1.0;
}

#endif
