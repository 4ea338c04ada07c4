// The stages of a full-screen pass, as Blitter draws it: Vert, with the source in _BlitTexture.
#ifndef UNITY_CORE_BLIT_INCLUDED
#define UNITY_CORE_BLIT_INCLUDED

#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/Color.hlsl"
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/Filtering.hlsl"
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/GlobalSamplers.hlsl"
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/Packing.hlsl"
#include "Tessera/Instancing.hlsl"

TEXTURE2D_X(_BlitTexture);
float4 _BlitScaleBias;
float _BlitMipLevel = 0.0;

struct Attributes {
    uint vertexID : SV_VertexID;
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

struct Varyings {
    float4 positionCS : SV_POSITION;
    float2 texcoord : TEXCOORD0;
};

Varyings Vert(Attributes corner) {
    Varyings placed = {GetFullScreenTriangleVertexPosition(corner.vertexID),
                       GetFullScreenTriangleTexCoord(corner.vertexID) * _BlitScaleBias.xy + _BlitScaleBias.zw};
    return placed;
}

float4 FragBlit(Varyings pixel, SamplerState state) {
    return _BlitTexture.SampleLevel(state, pixel.texcoord, _BlitMipLevel);
}
float4 FragNearest(Varyings pixel) : SV_Target { return FragBlit(pixel, sampler_PointClamp); }
float4 FragBilinear(Varyings pixel) : SV_Target { return FragBlit(pixel, sampler_LinearClamp); }

#endif
