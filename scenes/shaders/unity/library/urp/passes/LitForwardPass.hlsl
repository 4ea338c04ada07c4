// The forward pass of URP's Lit shader: LitPassVertex and LitPassFragment. LitInput.hlsl or its like comes first.
#ifndef UNIVERSAL_FORWARD_LIT_PASS_INCLUDED
#define UNIVERSAL_FORWARD_LIT_PASS_INCLUDED

#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"

struct Attributes {
    float4 positionOS : POSITION;
    float3 normalOS : NORMAL;
    float4 tangentOS : TANGENT;
    float2 texcoord : TEXCOORD0;
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

struct Varyings {
    float4 positionCS : SV_POSITION;
    float2 uv : TEXCOORD0;
    float3 positionWS : TEXCOORD1;
    float3 normalWS : TEXCOORD2;
    half4 tangentWS : TEXCOORD3;
};

Varyings LitPassVertex(Attributes vertex) {
    UNITY_SETUP_INSTANCE_ID(vertex);
    float3 position = TransformObjectToWorld(vertex.positionOS.xyz);
    Varyings placed = {TransformWorldToHClip(position), TRANSFORM_TEX(vertex.texcoord, _BaseMap), position,
                       TransformObjectToWorldNormal(vertex.normalOS), TransformObjectToWorldDir(vertex.tangentOS.xyz),
                           vertex.tangentOS.w};
    return placed;
}

void InitializeInputData(Varyings placed, half3 normalTS, out InputData pixel) {
    pixel = (InputData)0;
    pixel.positionWS = placed.positionWS;
    pixel.tangentToWorld = CreateTangentToWorld(placed.normalWS, placed.tangentWS.xyz, placed.tangentWS.w);
    pixel.normalWS = TransformTangentToWorld(normalTS, pixel.tangentToWorld, true);
    pixel.viewDirectionWS = GetWorldSpaceNormalizeViewDir(placed.positionWS);
    pixel.shadowCoord = TransformWorldToShadowCoord(placed.positionWS);
    pixel.fogCoord = InitializeInputDataFog(float4(placed.positionWS, 1.0), 0.0);
    pixel.vertexLighting = VertexLighting(pixel.positionWS, pixel.normalWS);
    pixel.bakedGI = SampleSH(pixel.normalWS);
    pixel.normalizedScreenSpaceUV = GetNormalizedScreenSpaceUV(placed.positionCS);
    pixel.shadowMask = 1.0;
}

half4 LitPassFragment(Varyings placed) : SV_Target {
#ifdef _PARALLAXMAP
    half3 toEye = GetWorldSpaceNormalizeViewDir(placed.positionWS);
    ApplyPerPixelDisplacement(GetViewDirectionTangentSpace(placed.tangentWS, placed.normalWS, toEye), placed.uv);
#endif
    SurfaceData surface;
    InitializeStandardLitSurfaceData(placed.uv, surface);
    InputData pixel;
    InitializeInputData(placed, surface.normalTS, pixel);
    half4 color = UniversalFragmentPBR(pixel, surface);
    return half4(MixFog(color.rgb, pixel.fogCoord), OutputAlpha(color.a, IsSurfaceTypeTransparent(_Surface)));
}

#endif
