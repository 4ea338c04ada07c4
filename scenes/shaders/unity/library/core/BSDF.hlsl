// The terms of physically based reflection, for shaders that put their own model together.
#ifndef UNITY_BSDF_INCLUDED
#define UNITY_BSDF_INCLUDED

#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/Color.hlsl"

float tessera_SchlickWeight(float cosine) { return Pow4(1.0 - cosine) * (1.0 - cosine); }
float F_Schlick(float straightOn, float grazing, float cosine) {
    return lerp(straightOn, grazing, tessera_SchlickWeight(cosine));
}
float3 F_Schlick(float3 straightOn, float grazing, float cosine) {
    return lerp(straightOn, grazing.xxx, tessera_SchlickWeight(cosine));
}
float F_Schlick(float straightOn, float cosine) { return F_Schlick(straightOn, 1.0, cosine); }
float3 F_Schlick(float3 straightOn, float cosine) { return F_Schlick(straightOn, 1.0, cosine); }

float IorToFresnel0(float inside, float outside = 1.0) { return Sq((inside - outside) / (inside + outside)); }
float Fresnel0ToIor(float straightOn) { return (1.0 + sqrt(straightOn)) / (1.0 - sqrt(straightOn)); }
// What a surface reflects under a coat of index 1.5, from what it reflects in air.
float3 ConvertF0ForAirInterfaceToF0ForClearCoat15(float3 inAir) {
    return Sq((1.0 - 5.0 * sqrt(inAir)) / (5.0 - sqrt(inAir)));
}

float D_GGXNoPI(float NdotH, float roughness) {
    return SafeDiv(Sq(roughness), Sq(Sq(NdotH) * (Sq(roughness) - 1.0) + 1.0));
}
float D_GGX(float NdotH, float roughness) { return INV_PI * D_GGXNoPI(NdotH, roughness); }

// Heitz's height-correlated masking, over 4 N.L N.V.
float V_SmithJointGGX(float NdotL, float NdotV, float roughness) {
    float squared = Sq(roughness);
    return 0.5 / max(NdotL * sqrt(lerp(Sq(NdotV), 1.0, squared)) + NdotV * sqrt(lerp(Sq(NdotL), 1.0, squared)),
                     FLT_MIN);
}
float DV_SmithJointGGX(float NdotH, float NdotL, float NdotV, float roughness) {
    return D_GGX(NdotH, roughness) * V_SmithJointGGX(NdotL, NdotV, roughness);
}

float LambertNoPI() { return 1.0; }
float Lambert() { return INV_PI; }

// Burley's diffuse, scaled down so that it gains no energy.
float DisneyDiffuseNoPI(float NdotV, float NdotL, float LdotV, float perceptualRoughness) {
    float grazing = 0.5 + perceptualRoughness * (1.0 + LdotV);
    return F_Schlick(1.0, grazing, NdotL) * F_Schlick(1.0, grazing, NdotV) / 1.03571;
}
float DisneyDiffuse(float NdotV, float NdotL, float LdotV, float perceptualRoughness) {
    return INV_PI * DisneyDiffuseNoPI(NdotV, NdotL, LdotV, perceptualRoughness);
}

#endif
