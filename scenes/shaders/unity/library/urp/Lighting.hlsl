// URP's two lighting models, for one light and for a whole pixel.
#ifndef UNIVERSAL_LIGHTING_INCLUDED
#define UNIVERSAL_LIGHTING_INCLUDED

#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/GlobalIllumination.hlsl"

half3 tessera_Arriving(Light light) { return light.color * (light.distanceAttenuation * light.shadowAttenuation); }

half3 LightingLambert(half3 lightColor, half3 toLight, half3 normal) {
    return lightColor * saturate(dot(normal, toLight));
}
half3 LightingSpecular(half3 lightColor, half3 toLight, half3 normal, half3 toEye, half4 specular, half exponent) {
    return lightColor * specular.rgb * pow(saturate(dot(normal, SafeNormalize(toLight + toEye))), exponent);
}

half3 LightingPhysicallyBased(BRDFData brdf, half3 lightColor, half3 toLight, half attenuation, half3 normal,
                              half3 toEye) {
    return DirectBRDF(brdf, normal, toLight, toEye) * LightingLambert(lightColor * attenuation, toLight, normal);
}
half3 LightingPhysicallyBased(BRDFData brdf, Light light, half3 normal, half3 toEye) {
    return LightingPhysicallyBased(brdf, tessera_Arriving(light), light.direction, 1.0, normal, toEye);
}
half3 LightingPhysicallyBased(BRDFData brdf, Light light, half3 normal, half3 toEye, bool withoutHighlight) {
    return DirectBDRF(brdf, normal, light.direction, toEye, withoutHighlight) *
        LightingLambert(tessera_Arriving(light), light.direction, normal);
}

half3 CalculateBlinnPhong(Light light, InputData pixel, SurfaceData surface) {
    half3 lit = surface.albedo * LightingLambert(tessera_Arriving(light), light.direction, pixel.normalWS);
#ifdef _ALPHAPREMULTIPLY_ON
    lit *= surface.alpha;
#endif
#if defined(_SPECGLOSSMAP) || defined(_SPECULAR_COLOR)
    lit += LightingSpecular(tessera_Arriving(light), light.direction, pixel.normalWS, pixel.viewDirectionWS,
                            half4(surface.specular, 1.0), exp2(10.0 * surface.smoothness + 1.0));
#endif
    return lit;
}

half3 VertexLighting(float3 positionWS, half3 normalWS) {
    half3 sum = 0.0;
#ifdef _ADDITIONAL_LIGHTS_VERTEX
    for (int number = 0; number < GetAdditionalLightsCount(); ++number) {
        Light light = GetAdditionalLight(number, positionWS);
        sum += LightingLambert(tessera_Arriving(light), light.direction, normalWS);
    }
#endif
    return sum;
}

// How many additional lights each pixel takes.
int tessera_PixelLightCount() {
#ifdef _ADDITIONAL_LIGHTS
    return GetAdditionalLightsCount();
#else
    return 0;
#endif
}

half4 UniversalFragmentPBR(InputData pixel, SurfaceData surface) {
#if defined(_CLEARCOAT) || defined(_CLEARCOATMAP)
#error this UniversalFragmentPBR has no clear coat
#endif
    BRDFData brdf;
    InitializeBRDFData(surface, brdf);
    half3 normal = pixel.normalWS, toEye = pixel.viewDirectionWS;
    half3 color = surface.emission + GlobalIllumination(brdf, pixel.bakedGI, surface.occlusion, normal, toEye) +
                  LightingPhysicallyBased(brdf, GetMainLight(pixel.shadowCoord), normal, toEye);
    for (int number = 0; number < tessera_PixelLightCount(); ++number)
        color += LightingPhysicallyBased(brdf, GetAdditionalLight(number, pixel.positionWS, pixel.shadowMask), normal,
                                         toEye);
#ifdef _ADDITIONAL_LIGHTS_VERTEX
    color += pixel.vertexLighting * brdf.diffuse;
#endif
    return half4(color, surface.alpha);
}

half4 UniversalFragmentBlinnPhong(InputData pixel, SurfaceData surface) {
    half3 color = surface.emission + pixel.bakedGI * surface.albedo * surface.occlusion +
                  CalculateBlinnPhong(GetMainLight(pixel.shadowCoord), pixel, surface);
    for (int number = 0; number < tessera_PixelLightCount(); ++number)
        color += CalculateBlinnPhong(GetAdditionalLight(number, pixel.positionWS, pixel.shadowMask), pixel, surface);
#ifdef _ADDITIONAL_LIGHTS_VERTEX
    color += pixel.vertexLighting * surface.albedo;
#endif
    return half4(color, surface.alpha);
}

// The forms of older versions, which take a material's members one by one.
half4 UniversalFragmentPBR(InputData pixel, half3 albedo, half metallic, half3 specular, half smoothness,
                           half occlusion, half3 emission, half alpha) {
    SurfaceData surface = {albedo, specular, metallic, smoothness, half3(0, 0, 1), emission, occlusion, alpha, 0.0,
                           1.0};
    return UniversalFragmentPBR(pixel, surface);
}
half4 UniversalFragmentBlinnPhong(InputData pixel, half3 albedo, half4 specular, half smoothness, half3 emission,
                                  half alpha, half3 normalTS = half3(0, 0, 1)) {
    SurfaceData surface = {albedo, specular.rgb, 0.0, smoothness, normalTS, emission, 1.0, alpha, 0.0, 1.0};
    return UniversalFragmentBlinnPhong(pixel, surface);
}

#endif
