// From a physically based material's settings to the colours that lighting needs; and normal maps.
#ifndef UNITY_STANDARD_UTILS_INCLUDED
#define UNITY_STANDARD_UTILS_INCLUDED

#include "UnityCG.cginc"

half SpecularStrength(half3 specular) { return max(specular.r, max(specular.g, specular.b)); }

// What is reflected at the surface is not there to be scattered under it.
half3 EnergyConservationBetweenDiffuseAndSpecular(half3 albedo, half3 specular, out half oneMinusReflectivity) {
    oneMinusReflectivity = 1.0 - SpecularStrength(specular);
    return albedo * oneMinusReflectivity;
}

half OneMinusReflectivityFromMetallic(half metallic) { return unity_ColorSpaceDielectricSpec.a * (1.0 - metallic); }

half3 DiffuseAndSpecularFromMetallic(half3 albedo, half metallic, out half3 specular, out half oneMinusReflectivity) {
    oneMinusReflectivity = OneMinusReflectivityFromMetallic(metallic);
    specular = lerp(unity_ColorSpaceDielectricSpec.rgb, albedo, metallic);
    return albedo * oneMinusReflectivity;
}

// Glass keeps its reflections however clear it is, and they hide some of what lies behind.
half3 PreMultiplyAlpha(half3 diffuse, half alpha, half oneMinusReflectivity, out half coverage) {
#ifdef _ALPHAPREMULTIPLY_ON
    coverage = 1.0 - oneMinusReflectivity * (1.0 - alpha);
    return diffuse * alpha;
#else
    coverage = alpha;
    return diffuse;
#endif
}

half LerpOneTo(half value, half amount) { return lerp(1.0, value, amount); }
half3 LerpWhiteTo(half3 color, half amount) { return lerp(half3(1, 1, 1), color, amount); }

half2 ParallaxOffset1Step(half sampledHeight, half amplitude, half3 tangentViewDirection) {
    return ParallaxOffset(sampledHeight, amplitude, tangentViewDirection);
}

half3 UnpackScaleNormal(half4 texel, half scale) { return UnpackNormalWithScale(texel, scale); }
half3 UnpackScaleNormalRGorAG(half4 texel, half scale) { return UnpackNormalWithScale(texel, scale); }
half3 UnpackScaleNormalDXT5nm(half4 texel, half scale) { return tessera_CompleteNormal(texel.ag, scale); }

// The "whiteout" blend.
half3 BlendNormals(half3 first, half3 second) { return normalize(half3(first.xy + second.xy, first.z * second.z)); }

// Its rows are the tangent, the bitangent and the normal.
half3x3 CreateTangentToWorldPerVertex(half3 normal, half3 tangent, half handedness) {
    return half3x3(tangent, cross(normal, tangent) * (handedness * unity_WorldTransformParams.w), normal);
}

// All of the harmonics are summed for each pixel, so a vertex adds nothing.
half3 ShadeSHPerVertex(half3 normal, half3 ambient) { return ambient; }
half3 ShadeSHPerPixel(half3 normal, half3 ambient, float3 position) {
    return tessera_InColorSpace(max(ambient, 0.0) + tessera_Ambient(normal));
}

// Aims a reflection at the point where its ray leaves a probe's box. A w of 0 says that the probe has none.
float3 BoxProjectedCubemapDirection(float3 reflection, float3 position, float4 probe, float4 boxMin, float4 boxMax) {
    if (probe.w <= 0.0) return reflection;
    float3 ray = normalize(reflection);
    float3 exits = max((boxMin.xyz - position) / ray, (boxMax.xyz - position) / ray);
    return position + ray * min(exits.x, min(exits.y, exits.z)) - probe.xyz;
}

#endif
