// Roughness, metals and normal maps. "Perceptual" roughness is 1 - smoothness, and plain roughness is its square.
#ifndef UNITY_COMMON_MATERIAL_INCLUDED
#define UNITY_COMMON_MATERIAL_INCLUDED

#define DEFAULT_SPECULAR_VALUE 0.04
#define CLEAR_COAT_IOR 1.5
#define CLEAR_COAT_IETA (1.0 / CLEAR_COAT_IOR)
#define CLEAR_COAT_F0 0.04
#define CLEAR_COAT_ROUGHNESS 0.01
#define CLEAR_COAT_PERCEPTUAL_ROUGHNESS 0.1

float PerceptualRoughnessToRoughness(float perceptualRoughness) { return perceptualRoughness * perceptualRoughness; }
float RoughnessToPerceptualRoughness(float roughness) { return sqrt(roughness); }
float RoughnessToPerceptualSmoothness(float roughness) { return 1.0 - sqrt(roughness); }
float PerceptualSmoothnessToPerceptualRoughness(float smoothness) { return 1.0 - smoothness; }
float PerceptualRoughnessToPerceptualSmoothness(float perceptualRoughness) { return 1.0 - perceptualRoughness; }
float PerceptualSmoothnessToRoughness(float smoothness) { return PerceptualRoughnessToRoughness(1.0 - smoothness); }
float ClampRoughnessForAnalyticalLights(float roughness) { return max(roughness, 1.0 / 1024.0); }
float ClampNdotV(float NdotV) { return max(NdotV, 1e-4); }

float3 ComputeDiffuseColor(float3 baseColor, float metallic) { return baseColor * (1.0 - metallic); }
float3 ComputeFresnel0(float3 baseColor, float metallic, float dielectric) {
    return lerp(dielectric.xxx, baseColor, metallic);
}

float LerpWhiteTo(float value, float amount) { return lerp(1.0, value, amount); }
float3 LerpWhiteTo(float3 color, float amount) { return lerp(float3(1, 1, 1), color, amount); }

float3 BlendNormal(float3 first, float3 second) {
    return normalize(float3(first.xy * second.z + second.xy * first.z, first.z * second.z));
}
// Barre-Brisebois and Hill, "Blending in Detail" (2012): turns the detail as the base is turned.
float3 BlendNormalRNM(float3 base, float3 detail) {
    float3 axis = base + float3(0, 0, 1), turned = detail * float3(-1, -1, 1);
    return axis * (dot(axis, turned) / axis.z) - turned;
}

#endif
