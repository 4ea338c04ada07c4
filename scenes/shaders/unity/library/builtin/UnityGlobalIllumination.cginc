// The light at a point besides the pass's own: ambient light, and the sky's reflection. Nothing is baked.
#ifndef UNITY_GLOBAL_ILLUMINATION_INCLUDED
#define UNITY_GLOBAL_ILLUMINATION_INCLUDED

#include "UnityShadowLibrary.cginc"
#include "UnityStandardBRDF.cginc"
#include "UnityStandardUtils.cginc"

#if defined(UNITY_PASS_FORWARDBASE) || defined(UNITY_PASS_DEFERRED)
#define UNITY_LIGHT_FUNCTION_APPLY_INDIRECT
#endif

struct Unity_GlossyEnvironmentData {
    half roughness;  // Perceptual.
    half3 reflUVW;
};

Unity_GlossyEnvironmentData UnityGlossyEnvironmentSetup(half smoothness, half3 toEye, half3 normal, half3 specular) {
    Unity_GlossyEnvironmentData reflection = {1.0 - smoothness, reflect(-toEye, normal)};
    return reflection;
}

half perceptualRoughnessToMipmapLevel(half perceptualRoughness) {
    return perceptualRoughness * UNITY_SPECCUBE_LOD_STEPS;
}

half3 Unity_GlossyEnvironment(UNITY_ARGS_TEXCUBE(probe), half4 decoding, Unity_GlossyEnvironmentData reflection) {
    half level = perceptualRoughnessToMipmapLevel(reflection.roughness);
    return DecodeHDR(UNITY_SAMPLE_TEXCUBE_LOD(probe, reflection.reflUVW, level), decoding);
}

void ResetUnityLight(out UnityLight light) {
    light = (UnityLight)0;
    light.dir.y = 1.0;
}
void ResetUnityGI(out UnityGI gi) {
    gi = (UnityGI)0;
    ResetUnityLight(gi.light);
}

UnityGI UnityGI_Base(UnityGIInput around, half occlusion, half3 normal) {
    UnityGI gi = (UnityGI)0;
    gi.light = around.light;
    gi.light.color *= around.atten;
#if UNITY_SHOULD_SAMPLE_SH
    gi.indirect.diffuse = ShadeSHPerPixel(normal, around.ambient, around.worldPos) * occlusion;
#endif
    return gi;
}

half3 UnityGI_IndirectSpecular(UnityGIInput around, half occlusion, Unity_GlossyEnvironmentData reflection) {
#ifdef _GLOSSYREFLECTIONS_OFF
    return ShadeSH9(half4(0, 0, 0, 1)) * occlusion;
#else
    return Unity_GlossyEnvironment(UNITY_PASS_TEXCUBE(unity_SpecCube0), around.probeHDR[0], reflection) * occlusion;
#endif
}

UnityGI UnityGlobalIllumination(UnityGIInput around, half occlusion, half3 normal) {
    return UnityGI_Base(around, occlusion, normal);
}
UnityGI UnityGlobalIllumination(UnityGIInput around, half occlusion, half3 normal,
                                Unity_GlossyEnvironmentData reflection) {
    UnityGI gi = UnityGI_Base(around, occlusion, normal);
    gi.indirect.specular = UnityGI_IndirectSpecular(around, occlusion, reflection);
    return gi;
}
UnityGI UnityGlobalIllumination(UnityGIInput around, half occlusion, half smoothness, half3 normal,
                                bool reflects = true) {
    if (!reflects) return UnityGI_Base(around, occlusion, normal);
    return UnityGlobalIllumination(around, occlusion, normal,
                                   UnityGlossyEnvironmentSetup(smoothness, around.worldViewDir, normal, 0.0));
}

#define UNITY_GLOSSY_ENV_FROM_SURFACE(result, surface, around) \
    Unity_GlossyEnvironmentData result = UnityGlossyEnvironmentSetup(surface.Smoothness, around.worldViewDir, \
                                                                     surface.Normal, 0.0)
#define UNITY_GI(result, surface, around) \
    result = UnityGlobalIllumination(around, surface.Occlusion, surface.Smoothness, surface.Normal)

#endif
