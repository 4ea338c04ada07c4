// The Standard shader's reflection: Burley's diffuse, and GGX with Smith's masking and Schlick's Fresnel.
// "Perceptual" roughness is 1 - smoothness, and plain roughness is its square.
#ifndef UNITY_STANDARD_BRDF_INCLUDED
#define UNITY_STANDARD_BRDF_INCLUDED

#include "UnityCG.cginc"
#include "UnityLightingCommon.cginc"

float PerceptualRoughnessToRoughness(float perceptualRoughness) { return perceptualRoughness * perceptualRoughness; }
half RoughnessToPerceptualRoughness(half roughness) { return sqrt(roughness); }
float SmoothnessToPerceptualRoughness(float smoothness) { return 1.0 - smoothness; }
half SmoothnessToRoughness(half smoothness) { return PerceptualRoughnessToRoughness(1.0 - smoothness); }

#define TESSERA_POWERS(type) \
    type Pow4(type x) { return (x * x) * (x * x); } \
    type Pow5(type x) { return Pow4(x) * x; }
TESSERA_POWERS(half)
TESSERA_POWERS(half2)
TESSERA_POWERS(half3)
TESSERA_POWERS(half4)

half DotClamped(half3 a, half3 b) { return saturate(dot(a, b)); }
half LambertTerm(half3 normal, half3 toLight) { return DotClamped(normal, toLight); }
half BlinnTerm(half3 normal, half3 halfway) { return DotClamped(normal, halfway); }
float3 Unity_SafeNormalize(float3 direction) { return direction * rsqrt(max(dot(direction, direction), 0.001)); }

half3 FresnelLerp(half3 straightOn, half3 grazing, half cosine) {
    return lerp(straightOn, grazing, Pow5(1.0 - cosine));
}
half3 FresnelLerpFast(half3 straightOn, half3 grazing, half cosine) {
    return lerp(straightOn, grazing, Pow4(1.0 - cosine));
}
half3 FresnelTerm(half3 straightOn, half cosine) { return FresnelLerp(straightOn, half3(1, 1, 1), cosine); }

// Without the division by pi, and without N.L.
half DisneyDiffuse(half NdotV, half NdotL, half LdotH, half perceptualRoughness) {
    half atGrazing = 2.0 * perceptualRoughness * LdotH * LdotH - 0.5;
    return (1.0 + atGrazing * Pow5(1.0 - NdotL)) * (1.0 + atGrazing * Pow5(1.0 - NdotV));
}

// Masking and shadowing, over 4 N.L N.V.
half SmithVisibilityTerm(half NdotL, half NdotV, half k) {
    return 1.0 / (lerp(NdotL, 1.0, k) * lerp(NdotV, 1.0, k) + 1e-5);
}
half SmithBeckmannVisibilityTerm(half NdotL, half NdotV, half roughness) {
    return 0.25 * SmithVisibilityTerm(NdotL, NdotV, roughness * sqrt(2.0 / UNITY_PI));
}
float SmithJointGGXVisibilityTerm(float NdotL, float NdotV, float roughness) {
    return 0.5 / (NdotL * lerp(NdotV, 1.0, roughness) + NdotV * lerp(NdotL, 1.0, roughness) + 1e-5);
}

// How many microfacets face halfway between the light and the eye.
float GGXTerm(float NdotH, float roughness) {
    float squared = roughness * roughness, spread = NdotH * NdotH * (squared - 1.0) + 1.0;
    return squared * UNITY_INV_PI / (spread * spread + 1e-7);
}
half PerceptualRoughnessToSpecPower(half perceptualRoughness) {
    return max(2.0 / max(Pow4(perceptualRoughness), 1e-4) - 2.0, 1e-4);
}
half NDFBlinnPhongNormalizedTerm(half NdotH, half exponent) {
    return pow(NdotH, exponent) * (exponent + 2.0) * UNITY_INV_TWO_PI;
}

// A light of 1 makes a white matte surface 1, so the highlight is multiplied by pi.
half4 BRDF1_Unity_PBS(half3 diffuse, half3 specular, half oneMinusReflectivity, half smoothness, float3 normal,
                      float3 toEye, UnityLight light, UnityIndirect indirect) {
    float3 halfway = Unity_SafeNormalize(light.dir + toEye);
    float NdotV = abs(dot(normal, toEye)), NdotL = DotClamped(normal, light.dir),
        LdotH = DotClamped(light.dir, halfway);
    float perceptual = 1.0 - smoothness, roughness = max(perceptual * perceptual, 0.002);

    float lobe = UNITY_PI * GGXTerm(DotClamped(normal, halfway), roughness) *
        SmithJointGGXVisibilityTerm(NdotL, NdotV, roughness);
    float mirrored = 1.0 / (1.0 + roughness * roughness);
#ifdef UNITY_COLORSPACE_GAMMA
    lobe = sqrt(max(lobe, 1e-4));
    mirrored = 1.0 - 0.28 * roughness * perceptual;
#endif
#ifdef _SPECULARHIGHLIGHTS_OFF
    lobe = 0.0;
#endif
    // A black specular colour means no highlight at all, not even at grazing angles.
    half3 highlight = any(specular) ? lobe * FresnelTerm(specular, LdotH) : half3(0, 0, 0);
    half3 direct = (diffuse * DisneyDiffuse(NdotV, NdotL, LdotH, perceptual) + highlight) * light.color * NdotL;

    half grazing = saturate(smoothness + 1.0 - oneMinusReflectivity);
    half3 around = diffuse * indirect.diffuse + mirrored * indirect.specular * FresnelLerp(specular, grazing, NdotV);
    return half4(direct + around, 1.0);
}

#endif
