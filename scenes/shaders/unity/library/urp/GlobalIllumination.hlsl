// URP's ambient light, and the sky's reflection. Nothing is baked.
#ifndef UNIVERSAL_GLOBAL_ILLUMINATION_INCLUDED
#define UNIVERSAL_GLOBAL_ILLUMINATION_INCLUDED

#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/EntityLighting.hlsl"
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/BRDF.hlsl"
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/RealtimeLights.hlsl"
#include "Tessera/Ambient.hlsl"

half3 SampleSH(half3 normalWS) {
#ifdef UNITY_COLORSPACE_GAMMA
    return LinearToSRGB(tessera_Ambient(normalWS));
#else
    return tessera_Ambient(normalWS);
#endif
}

// All of the harmonics are summed for each pixel, so a vertex adds nothing.
half3 SampleSHVertex(half3 normalWS) { return 0.0; }
half3 SampleSHPixel(half3 fromVertex, half3 normalWS) { return SampleSH(normalWS); }

#define DECLARE_LIGHTMAP_OR_SH(lightmapName, harmonicsName, index) half3 harmonicsName : TEXCOORD##index
#define OUTPUT_LIGHTMAP_UV(uv, tiling, result)
#define OUTPUT_SH(normalWS, result) result.xyz = SampleSHVertex(normalWS)
#define SAMPLE_GI(lightmapUV, fromVertex, normalWS) SampleSHPixel(fromVertex, normalWS)

half3 GlossyEnvironmentReflection(half3 direction, half perceptualRoughness, half occlusion) {
#ifdef _ENVIRONMENTREFLECTIONS_OFF
    return SampleSH(0.0) * occlusion;
#else
    half4 texel = unity_SpecCube0.SampleLevel(samplerunity_SpecCube0, direction,
                                              PerceptualRoughnessToMipmapLevel(perceptualRoughness));
    return DecodeHDREnvironment(texel, unity_SpecCube0_HDR) * occlusion;
#endif
}
half3 GlossyEnvironmentReflection(half3 direction, float3 positionWS, half perceptualRoughness, half occlusion,
                                  float2 screenUV = 0.0) {
    return GlossyEnvironmentReflection(direction, perceptualRoughness, occlusion);
}

half3 GlobalIllumination(BRDFData brdf, half3 ambient, half occlusion, half3 normalWS, half3 toEye) {
    half3 mirrored = GlossyEnvironmentReflection(reflect(-toEye, normalWS), brdf.perceptualRoughness, 1.0);
    return EnvironmentBRDF(brdf, ambient, mirrored, Pow4(1.0 - saturate(dot(normalWS, toEye)))) * occlusion;
}
half3 GlobalIllumination(BRDFData brdf, half3 ambient, half occlusion, float3 positionWS, half3 normalWS, half3 toEye) {
    return GlobalIllumination(brdf, ambient, occlusion, normalWS, toEye);
}

void MixRealtimeAndBakedGI(inout Light light, half3 normalWS, inout half3 ambient, half4 shadowMask = 1.0) {}
void MixRealtimeAndBakedGI(inout Light light, half3 normalWS, inout half3 ambient, AmbientOcclusionFactor occlusion) {}

#endif
