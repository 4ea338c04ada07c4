// URP's reflection: Lambert, and the cheap Cook-Torrance of Zioma, "Optimizing PBR for Mobile" (2015).
#ifndef UNIVERSAL_BRDF_INCLUDED
#define UNIVERSAL_BRDF_INCLUDED

#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/BSDF.hlsl"
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/CommonMaterial.hlsl"
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/SurfaceData.hlsl"

#define kDielectricSpec half4(0.04, 0.04, 0.04, 0.96)
#define kDieletricSpec kDielectricSpec  // Older versions spell it so.

struct BRDFData {
    half3 albedo;
    half3 diffuse;
    half3 specular;
    half reflectivity;
    half perceptualRoughness;
    half roughness;
    half roughness2;
    half grazingTerm;
    half normalizationTerm;
    half roughness2MinusOne;
};

half ReflectivitySpecular(half3 specular) { return Max3(specular.r, specular.g, specular.b); }
half OneMinusReflectivityMetallic(half metallic) { return kDielectricSpec.a * (1.0 - metallic); }
half MetallicFromReflectivity(half reflectivity) { return (reflectivity - kDielectricSpec.r) / kDielectricSpec.a; }

void InitializeBRDFDataDirect(half3 albedo, half3 diffuse, half3 specular, half reflectivity, half oneMinusReflectivity,
                              half smoothness, inout half alpha, out BRDFData brdf) {
#ifdef _ALPHAPREMULTIPLY_ON
    diffuse *= alpha;
#endif
    half roughness = max(PerceptualSmoothnessToRoughness(smoothness), HALF_MIN_SQRT), squared = roughness * roughness;
    BRDFData made = {albedo, diffuse, specular, reflectivity, 1.0 - smoothness, roughness, squared,
                     saturate(smoothness + reflectivity), 4.0 * roughness + 2.0, squared - 1.0};
    brdf = made;
}

// _SPECULAR_SETUP says which of `metallic` and `specular` counts.
void InitializeBRDFData(half3 albedo, half metallic, half3 specular, half smoothness, inout half alpha,
                        out BRDFData brdf) {
#ifdef _SPECULAR_SETUP
    half scattered = 1.0 - ReflectivitySpecular(specular);
#else
    half scattered = OneMinusReflectivityMetallic(metallic);
    specular = ComputeFresnel0(albedo, metallic, kDielectricSpec.r);
#endif
    InitializeBRDFDataDirect(albedo, albedo * scattered, specular, 1.0 - scattered, scattered, smoothness, alpha, brdf);
}
void InitializeBRDFData(inout SurfaceData surface, out BRDFData brdf) {
    InitializeBRDFData(surface.albedo, surface.metallic, surface.specular, surface.smoothness, surface.alpha, brdf);
}

half3 EnvironmentBRDFSpecular(BRDFData brdf, half fresnel) {
    return lerp(brdf.specular, brdf.grazingTerm, fresnel) / (1.0 + brdf.roughness2);
}
half3 EnvironmentBRDF(BRDFData brdf, half3 matteLight, half3 mirroredLight, half fresnel) {
    return matteLight * brdf.diffuse + mirroredLight * EnvironmentBRDFSpecular(brdf, fresnel);
}

// GGX, with masking and Fresnel together approximated by 1 / (L.H^2 (roughness + 0.5)).
half DirectBRDFSpecular(BRDFData brdf, half3 normal, half3 toLight, half3 toEye) {
    float3 halfway = SafeNormalize(toLight + toEye);
    float spread = Sq(saturate(dot(normal, halfway))) * brdf.roughness2MinusOne + 1.00001;
    return brdf.roughness2 / (Sq(spread) * max(Sq(saturate(dot(toLight, halfway))), 0.1) * brdf.normalizationTerm);
}

half3 DirectBDRF(BRDFData brdf, half3 normal, half3 toLight, half3 toEye, bool withoutHighlight) {
    return brdf.diffuse + brdf.specular * (withoutHighlight ? 0.0 : DirectBRDFSpecular(brdf, normal, toLight, toEye));
}
half3 DirectBRDF(BRDFData brdf, half3 normal, half3 toLight, half3 toEye) {
#ifdef _SPECULARHIGHLIGHTS_OFF
    return brdf.diffuse;
#else
    return DirectBDRF(brdf, normal, toLight, toEye, false);
#endif
}
half3 DirectBDRF(BRDFData brdf, half3 normal, half3 toLight, half3 toEye) {
    return DirectBRDF(brdf, normal, toLight, toEye);
}

#endif
