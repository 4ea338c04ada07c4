// What the passes share that draw only a shape. With _ALPHATEST_ON the shader must have included SurfaceInput.hlsl, and
// declared _BaseMap_ST, _BaseColor and _Cutoff.

#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"

// URP names the position differently in its DepthOnly pass.
struct Attributes {
#ifdef TESSERA_DEPTH_ONLY
    float4 position : POSITION;
#else
    float4 positionOS : POSITION;
    float3 normalOS : NORMAL;
#endif
    float2 texcoord : TEXCOORD0;
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

struct Varyings {
    float4 positionCS : SV_POSITION;
    float2 uv : TEXCOORD0;
    float3 normalWS : TEXCOORD1;
};

Varyings tessera_PlaceShape(Attributes vertex) {
    UNITY_SETUP_INSTANCE_ID(vertex);
    Varyings placed = (Varyings)0;
#ifdef TESSERA_DEPTH_ONLY
    placed.positionCS = TransformObjectToHClip(vertex.position.xyz);
#else
    placed.positionCS = TransformObjectToHClip(vertex.positionOS.xyz);
    placed.normalWS = TransformObjectToWorldNormal(vertex.normalOS);
#endif
#ifdef _ALPHATEST_ON
    placed.uv = TRANSFORM_TEX(vertex.texcoord, _BaseMap);
#endif
    return placed;
}

void tessera_CutHoles(Varyings pixel) {
#ifdef _ALPHATEST_ON
    Alpha(_BaseMap.Sample(sampler_BaseMap, pixel.uv).a, _BaseColor, _Cutoff);
#endif
}
