// The scene's lights and shadow maps as Tessera keeps them. All render pipelines' lighting rests on this file, which
// follows pipeline/light_sources.h, so that a Unity shader and a built-in one have the same shadows. What includes
// it has declared the camera's variables, perhaps by the user's own copy of Unity's includes.
#ifndef TESSERA_LIGHTS_INCLUDED
#define TESSERA_LIGHTS_INCLUDED

#define TESSERA_DIRECTIONAL_LIGHT 0
#define TESSERA_POINT_LIGHT 1
#define TESSERA_SPOT_LIGHT 2
#define TESSERA_SOFT_SHADOWS 2
#define TESSERA_INVERSE_SQUARE 1

// LightData and ShadowView of pipeline/light_data.h.
struct TesseraLight {
    float3 position;
    int type;
    float3 direction;
    float inverseRangeSquared;
    float3 color;
    float cookieScale;
    float3 right;
    int cookie;
    float3 up;
    int shadows;
    int firstShadowView, shadowViewCount;
    float shadowStrength, shadowBias, shadowNormalBias;
    int falloff;
    float coneScale, coneOffset;
};

struct TesseraShadowView {
    column_major float4x4 viewProjection;
    float3 forward;
    float texelSize;
    float reach;
    float3 padding;
};

StructuredBuffer<TesseraLight> tessera_Lights;
int tessera_LightCount;
int tessera_LightIndex;  // The pass's own light, or -1.

StructuredBuffer<TesseraShadowView> tessera_ShadowViews;
Texture2DArray tessera_ShadowMaps;
SamplerComparisonState sampler_tessera_ShadowMaps;
float tessera_ShadowDistance;

// An index out of range reads as a black light without shadows.
TesseraLight tessera_PassLight() { return tessera_Lights[tessera_LightIndex]; }

float tessera_EyeDepth(float3 position) {
    return dot(position - _WorldSpaceCameraPos, unity_CameraToWorld._m02_m12_m22);
}

float3 tessera_TowardsLight(TesseraLight light, float3 position) {
    float3 offset = light.position - position;
    return light.type == TESSERA_DIRECTIONAL_LIGHT ? -light.direction : offset * rsqrt(max(dot(offset, offset), 1e-12));
}

float tessera_Falloff(TesseraLight light, float3 position) {
    float3 offset = position - light.position;
    float squared = dot(offset, offset), share = squared * light.inverseRangeSquared;
    if (light.falloff == TESSERA_INVERSE_SQUARE) return saturate(1.0 - share * share) / max(squared, 1e-4);
    return saturate((1.0 - share) / 0.36) / (1.0 + 25.0 * share);
}

// What a spot without a cookie lets through.
float tessera_Cone(TesseraLight light, float3 position) {
    float3 own = mul(float3x3(light.right, light.up, light.direction), position - light.position);
    float ramp = saturate(normalize(own).z * light.coneScale + light.coneOffset);
    if (light.coneScale > 0.0) return ramp * ramp;
    return own.z > 0.0 ? 1.0 - smoothstep(0.58, 1.0, length(own.xy) * light.cookieScale / own.z) : 0.0;
}

// The cascade that reaches far enough, or the cube's face that looks this way.
int tessera_ShadowLayer(TesseraLight light, float3 position) {
    float3 offset = position - light.position, size = abs(offset);
    float longest = max(size.x, max(size.y, size.z)), depth = tessera_EyeDepth(position);
    int layer = light.firstShadowView, last = layer + light.shadowViewCount - 1;
    for (; layer < last; ++layer) {
        TesseraShadowView view = tessera_ShadowViews[layer];
        if (light.type == TESSERA_DIRECTIONAL_LIGHT ? depth <= view.reach : dot(offset, view.forward) >= longest) break;
    }
    return layer;
}

// 0 where shadows show in full, rising to 1 over the last fifth of the shadow distance.
float tessera_ShadowFade(float eyeDepth) { return 1.0 - saturate((1.0 - eyeDepth / tessera_ShadowDistance) * 5.0); }

float tessera_CompareShadow(float4 place, float2 shift) {
    return tessera_ShadowMaps.SampleCmpLevelZero(sampler_tessera_ShadowMaps, float3(place.xy + shift, place.z),
                                                 place.w);
}

// 1 in the light, and 1 - strength in full shadow. Many of Unity's macros are given no normal: with a normal of 0,
// the normal bias too moves the point towards the light.
float tessera_Shadow(TesseraLight light, float3 position, float3 normal) {
    if (light.shadowViewCount == 0) return 1.0;
    int layer = tessera_ShadowLayer(light, position);
    TesseraShadowView view = tessera_ShadowViews[layer];

    float3 toLight = tessera_TowardsLight(light, position);
    float3 away = any(normal) ? normal * length(cross(normal, toLight)) : toLight;
    float texel = view.texelSize;
    if (light.type != TESSERA_DIRECTIONAL_LIGHT) texel *= dot(position - light.position, view.forward);
    float3 nudged = position + (toLight * light.shadowBias + away * light.shadowNormalBias) * texel;
    float4 seen = mul(view.viewProjection, float4(nudged, 1.0));
    float4 place = float4(seen.xy / seen.w * 0.5 + 0.5, layer, saturate(seen.z / seen.w));

    float lit;
    if (light.shadows == TESSERA_SOFT_SHADOWS) {
        float3 size;
        tessera_ShadowMaps.GetDimensions(size.x, size.y, size.z);
        float2 spread = 0.75 / size.xy, mirrored = float2(spread.x, -spread.y);
        lit = 0.25 * (tessera_CompareShadow(place, spread) + tessera_CompareShadow(place, -spread) +
                      tessera_CompareShadow(place, mirrored) + tessera_CompareShadow(place, -mirrored));
    } else {
        lit = tessera_CompareShadow(place, 0.0);
    }
    return 1.0 - (1.0 - lit) * (1.0 - tessera_ShadowFade(tessera_EyeDepth(position))) * light.shadowStrength;
}

// Unity looks the main light's shadow up on the screen, so shaders pass ComputeScreenPos's result. This undoes that.
float3 tessera_WorldFromScreen(float4 screenPosition) {
    float2 clipXY = (screenPosition.xy * 2.0 - screenPosition.w) * float2(1.0, _ProjectionParams.x);
    float4x4 lens = UNITY_MATRIX_P;
    float viewZ = lens._m33 == 0.0 ? -screenPosition.w : (screenPosition.z - lens._m23) / lens._m22;
    float2 viewXY = (clipXY - lens._m02_m12 * viewZ - lens._m03_m13) / lens._m00_m11;
    return mul(unity_MatrixInvV, float4(viewXY, viewZ, 1.0)).xyz;
}

#endif
