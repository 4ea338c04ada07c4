// The Standard shader's properties, and what each of its maps gives. Its keywords say which maps a material has.
// Where a function takes four coordinates, xy are for the main maps and zw for the detail maps.
#ifndef UNITY_STANDARD_INPUT_INCLUDED
#define UNITY_STANDARD_INPUT_INCLUDED

#include "UnityPBSLighting.cginc"

sampler2D _MainTex, _MetallicGlossMap, _SpecGlossMap, _BumpMap, _ParallaxMap, _OcclusionMap, _EmissionMap;
sampler2D _DetailMask, _DetailAlbedoMap, _DetailNormalMap;
float4 _MainTex_ST, _DetailAlbedoMap_ST;
half4 _Color, _EmissionColor;
half _Cutoff, _Glossiness, _GlossMapScale, _Metallic, _BumpScale, _Parallax, _OcclusionStrength;
half _DetailNormalMapScale, _UVSec;

struct VertexInput {
    float4 vertex : POSITION;
    half3 normal : NORMAL;
    float2 uv0 : TEXCOORD0;
    float2 uv1 : TEXCOORD1;
    half4 tangent : TANGENT;
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

float4 TexCoords(VertexInput v) {
    float2 detail = _UVSec == 0 ? v.uv0 : v.uv1;
    return float4(TRANSFORM_TEX(v.uv0, _MainTex), TRANSFORM_TEX(detail, _DetailAlbedoMap));
}

half DetailMask(float2 uv) { return tex2D(_DetailMask, uv).a; }
half Occlusion(float2 uv) { return LerpOneTo(tex2D(_OcclusionMap, uv).g, _OcclusionStrength); }

half3 Albedo(float4 uv) {
    half3 albedo = tex2D(_MainTex, uv.xy).rgb * _Color.rgb;
#ifdef _DETAIL_MULX2
    albedo *= LerpWhiteTo(tex2D(_DetailAlbedoMap, uv.zw).rgb * unity_ColorSpaceDouble.rgb, DetailMask(uv.xy));
#endif
    return albedo;
}

// The main texture's alpha is either coverage or smoothness.
#ifdef _SMOOTHNESS_TEXTURE_ALBEDO_CHANNEL_A
half Alpha(float2 uv) { return _Color.a; }
half tessera_Smoothness(float2 uv, half otherwise) { return tex2D(_MainTex, uv).a * _GlossMapScale; }
#else
half Alpha(float2 uv) { return tex2D(_MainTex, uv).a * _Color.a; }
half tessera_Smoothness(float2 uv, half otherwise) { return otherwise; }
#endif

// Each of these two ends with the smoothness.
half4 SpecularGloss(float2 uv) {
#ifdef _SPECGLOSSMAP
    half4 finish = tex2D(_SpecGlossMap, uv) * half4(1, 1, 1, _GlossMapScale);
#else
    half4 finish = half4(_SpecColor.rgb, _Glossiness);
#endif
    return half4(finish.rgb, tessera_Smoothness(uv, finish.a));
}
half2 MetallicGloss(float2 uv) {
#ifdef _METALLICGLOSSMAP
    half2 finish = tex2D(_MetallicGlossMap, uv).ra * half2(1, _GlossMapScale);
#else
    half2 finish = half2(_Metallic, _Glossiness);
#endif
    return half2(finish.x, tessera_Smoothness(uv, finish.y));
}

half3 Emission(float2 uv) {
#ifdef _EMISSION
    return tex2D(_EmissionMap, uv).rgb * _EmissionColor.rgb;
#else
    return 0.0;
#endif
}

half3 NormalInTangentSpace(float4 uv) {
    half3 normal = UnpackScaleNormal(tex2D(_BumpMap, uv.xy), _BumpScale);
#ifdef _DETAIL_MULX2
    half3 fine = UnpackScaleNormal(tex2D(_DetailNormalMap, uv.zw), _DetailNormalMapScale);
    normal = lerp(normal, BlendNormals(normal, fine), DetailMask(uv.xy));
#endif
    return normal;
}

float4 Parallax(float4 uv, half3 tangentViewDirection) {
#ifdef _PARALLAXMAP
    uv += ParallaxOffset1Step(tex2D(_ParallaxMap, uv.xy).g, _Parallax, tangentViewDirection).xyxy;
#endif
    return uv;
}

#endif
