// A surface in the first three targets of the G-buffer.
#ifndef UNITY_GBUFFER_INCLUDED
#define UNITY_GBUFFER_INCLUDED

struct UnityStandardData {
    half3 diffuseColor;
    half occlusion;
    half3 specularColor;
    half smoothness;
    float3 normalWorld;
};

// Under TESSERA_GBUFFER Tessera's own shader draws the lights. It wants roughness, and the lighting model's number.
void UnityStandardDataToGbuffer(UnityStandardData surface, out half4 albedo, out half4 finish, out half4 normal) {
    albedo = half4(surface.diffuseColor, surface.occlusion);
#ifdef TESSERA_GBUFFER
    finish = half4(surface.specularColor, 1.0 - surface.smoothness);
    normal = half4(surface.normalWorld * 0.5 + 0.5, 1.0 / 3.0);
#else
    finish = half4(surface.specularColor, surface.smoothness);
    normal = half4(surface.normalWorld * 0.5 + 0.5, 1.0);
#endif
}

UnityStandardData UnityStandardDataFromGbuffer(half4 albedo, half4 finish, half4 normal) {
    UnityStandardData surface = {albedo.rgb, albedo.a, finish.rgb, finish.a, normalize(normal.xyz * 2.0 - 1.0)};
    return surface;
}

// For passes that add up in the G-buffer, such as a terrain's layers.
void UnityStandardDataApplyWeightToGbuffer(inout half4 albedo, inout half4 finish, inout half4 normal, half weight) {
    albedo.rgb *= weight;
    finish *= weight;
    normal.rgb *= weight;
}

#endif
