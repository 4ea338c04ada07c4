// URP's lights: the main one, which is the brightest directional light, and all others as "additional" ones.
#ifndef UNIVERSAL_REALTIME_LIGHTS_INCLUDED
#define UNIVERSAL_REALTIME_LIGHTS_INCLUDED

#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/AmbientOcclusion.hlsl"
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Shadows.hlsl"

struct Light {
    half3 direction;  // Towards it.
    half3 color;
    float distanceAttenuation;
    half shadowAttenuation;
    uint layerMask;
};

#define LIGHT_LOOP_BEGIN(count) for (uint lightIndex = 0u; lightIndex < count; ++lightIndex) {
#define LIGHT_LOOP_END }

// The inverse square, windowed to reach 0 at the range. x is 1 / range^2.
float DistanceAttenuation(float distanceSquared, half2 falloff) {
    return Sq(saturate(1.0 - Sq(distanceSquared * falloff.x))) / distanceSquared;
}
// `ramp` scales and offsets the cosine, to run from 0 at the outer angle to 1 at the inner.
half AngleAttenuation(half3 axis, half3 direction, half2 ramp) {
    return Sq(saturate(dot(axis, direction) * ramp.x + ramp.y));
}

// A spot without an inner angle gets URP's, whose tangent is 46 / 64 of the outer one's.
half2 tessera_SpotRamp(TesseraLight spot) {
    if (spot.coneScale > 0.0) return half2(spot.coneScale, spot.coneOffset);
    float2 cosines = rsqrt(1.0 + Sq(float2(46.0 / 64.0, 1.0) / spot.cookieScale));
    return half2(1.0, -cosines.y) / max(cosines.x - cosines.y, 0.001);
}

Light GetMainLight() {
    Light light = {_MainLightPosition.xyz, _MainLightColor.rgb, 1.0, 1.0, 0xFFFFFFFFu};
    return light;
}
Light GetMainLight(float4 shadowCoord) {
    Light light = GetMainLight();
    light.shadowAttenuation = MainLightRealtimeShadow(shadowCoord);
    return light;
}
Light GetMainLight(float4 shadowCoord, float3 positionWS, half4 shadowMask) { return GetMainLight(shadowCoord); }
Light GetMainLight(InputData pixel, half4 shadowMask, AmbientOcclusionFactor occlusion) {
    return GetMainLight(pixel.shadowCoord);
}

int GetAdditionalLightsCount() { return tessera_LightCount - (tessera_LightIndex >= 0 ? 1 : 0); }

// From a number among the additional lights to one among all of the scene's.
int GetPerObjectLightIndex(uint number) {
    return tessera_LightIndex >= 0 && (int)number >= tessera_LightIndex ? number + 1 : number;
}

Light GetAdditionalPerObjectLight(int index, float3 positionWS) {
    TesseraLight source = tessera_Lights[index];
    Light light = {tessera_TowardsLight(source, positionWS), source.color, 1.0, 1.0, 0xFFFFFFFFu};
    if (source.type != TESSERA_DIRECTIONAL_LIGHT)
        light.distanceAttenuation = DistanceAttenuation(max(Length2(source.position - positionWS), HALF_MIN),
                                                        source.inverseRangeSquared);
    if (source.type == TESSERA_SPOT_LIGHT)
        light.distanceAttenuation *= AngleAttenuation(-source.direction, light.direction, tessera_SpotRamp(source));
    return light;
}

// As in URP, only the forms that take a shadow mask look up the shadow.
Light GetAdditionalLight(uint number, float3 positionWS) {
    return GetAdditionalPerObjectLight(GetPerObjectLightIndex(number), positionWS);
}
Light GetAdditionalLight(uint number, float3 positionWS, half4 shadowMask) {
    Light light = GetAdditionalLight(number, positionWS);
    light.shadowAttenuation = AdditionalLightRealtimeShadow(GetPerObjectLightIndex(number), positionWS);
    return light;
}
Light GetAdditionalLight(uint number, InputData pixel, half4 shadowMask, AmbientOcclusionFactor occlusion) {
    return GetAdditionalLight(number, pixel.positionWS, shadowMask);
}

half4 CalculateShadowMask(InputData pixel) { return half4(1, 1, 1, 1); }

#endif
