// The two physically based lighting models of surface shaders, Standard and StandardSpecular.
#ifndef UNITY_PBS_LIGHTING_INCLUDED
#define UNITY_PBS_LIGHTING_INCLUDED

#include "UnityGBuffer.cginc"
#include "UnityGlobalIllumination.cginc"

#ifndef UNITY_BRDF_PBS
#define UNITY_BRDF_PBS BRDF1_Unity_PBS
#endif

struct SurfaceOutputStandard {
    fixed3 Albedo;
    float3 Normal;
    half3 Emission;
    half Metallic;
    half Smoothness;
    half Occlusion;
    fixed Alpha;
};

struct SurfaceOutputStandardSpecular {
    fixed3 Albedo;
    fixed3 Specular;
    float3 Normal;
    half3 Emission;
    half Smoothness;
    half Occlusion;
    fixed Alpha;
};

// Both models come down to this.
struct TesseraStandardSurface {
    UnityStandardData data;
    half oneMinusReflectivity;
    half3 emission;
    half alpha;
};

TesseraStandardSurface tessera_Standard(SurfaceOutputStandard given) {
    half3 specular;
    half oneMinusReflectivity;
    half3 diffuse = DiffuseAndSpecularFromMetallic(given.Albedo, given.Metallic, specular, oneMinusReflectivity);
    UnityStandardData data = {diffuse, given.Occlusion, specular, given.Smoothness, normalize(given.Normal)};
    TesseraStandardSurface surface = {data, oneMinusReflectivity, given.Emission, given.Alpha};
    return surface;
}
TesseraStandardSurface tessera_Standard(SurfaceOutputStandardSpecular given) {
    half oneMinusReflectivity;
    half3 diffuse = EnergyConservationBetweenDiffuseAndSpecular(given.Albedo, given.Specular, oneMinusReflectivity);
    UnityStandardData data = {diffuse, given.Occlusion, given.Specular, given.Smoothness, normalize(given.Normal)};
    TesseraStandardSurface surface = {data, oneMinusReflectivity, given.Emission, given.Alpha};
    return surface;
}

half4 tessera_LightStandard(TesseraStandardSurface surface, float3 toEye, UnityGI gi) {
    half coverage;
    half3 diffuse = PreMultiplyAlpha(surface.data.diffuseColor, surface.alpha, surface.oneMinusReflectivity, coverage);
    half4 lit = UNITY_BRDF_PBS(diffuse, surface.data.specularColor, surface.oneMinusReflectivity,
                               surface.data.smoothness, surface.data.normalWorld, toEye, gi.light, gi.indirect);
    return half4(lit.rgb, coverage);
}

// Fills the G-buffer, and returns the light that the surface shows without any source.
half4 tessera_StandardGbuffer(TesseraStandardSurface surface, float3 toEye, UnityGI gi, out half4 albedo,
                              out half4 finish, out half4 normal) {
    UnityStandardDataToGbuffer(surface.data, albedo, finish, normal);
    return half4(surface.emission + tessera_LightStandard(surface, toEye, gi).rgb, 1.0);
}

half4 LightingStandard(SurfaceOutputStandard surface, float3 toEye, UnityGI gi) {
    return tessera_LightStandard(tessera_Standard(surface), toEye, gi);
}
half4 LightingStandard_Deferred(SurfaceOutputStandard surface, float3 toEye, UnityGI gi, out half4 albedo,
                                out half4 finish, out half4 normal) {
    return tessera_StandardGbuffer(tessera_Standard(surface), toEye, gi, albedo, finish, normal);
}
void LightingStandard_GI(SurfaceOutputStandard surface, UnityGIInput around, inout UnityGI gi) {
    UNITY_GI(gi, surface, around);
}

half4 LightingStandardSpecular(SurfaceOutputStandardSpecular surface, float3 toEye, UnityGI gi) {
    return tessera_LightStandard(tessera_Standard(surface), toEye, gi);
}
half4 LightingStandardSpecular_Deferred(SurfaceOutputStandardSpecular surface, float3 toEye, UnityGI gi,
                                        out half4 albedo, out half4 finish, out half4 normal) {
    return tessera_StandardGbuffer(tessera_Standard(surface), toEye, gi, albedo, finish, normal);
}
void LightingStandardSpecular_GI(SurfaceOutputStandardSpecular surface, UnityGIInput around, inout UnityGI gi) {
    UNITY_GI(gi, surface, around);
}

#endif
