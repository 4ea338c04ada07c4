// The two simple lighting models of surface shaders, Lambert and BlinnPhong.
#ifndef LIGHTING_INCLUDED
#define LIGHTING_INCLUDED

#include "UnityGBuffer.cginc"
#include "UnityGlobalIllumination.cginc"
#include "UnityLightingCommon.cginc"

struct SurfaceOutput {
    fixed3 Albedo;
    fixed3 Normal;
    fixed3 Emission;
    half Specular;  // The highlight's exponent, over 128.
    fixed Gloss;    // Its strength.
    fixed Alpha;
};

fixed4 UnityLambertLight(SurfaceOutput surface, UnityLight light) {
    return fixed4(surface.Albedo * light.color * max(dot(surface.Normal, light.dir), 0.0), surface.Alpha);
}

// As in Unity, the highlight does not stop where the surface turns away from the light.
fixed4 UnityBlinnPhongLight(SurfaceOutput surface, half3 toEye, UnityLight light) {
    float alignment = max(dot(surface.Normal, normalize(light.dir + toEye)), 0.0);
    fixed3 highlight = _SpecColor.rgb * light.color * (pow(alignment, surface.Specular * 128.0) * surface.Gloss);
    return UnityLambertLight(surface, light) + fixed4(highlight, 0.0);
}

fixed4 LightingLambert(SurfaceOutput surface, UnityGI gi) {
    return UnityLambertLight(surface, gi.light) + fixed4(surface.Albedo * gi.indirect.diffuse, 0.0);
}
fixed4 LightingBlinnPhong(SurfaceOutput surface, half3 toEye, UnityGI gi) {
    return UnityBlinnPhongLight(surface, toEye, gi.light) + fixed4(surface.Albedo * gi.indirect.diffuse, 0.0);
}

void LightingLambert_GI(SurfaceOutput surface, UnityGIInput around, inout UnityGI gi) {
    gi = UnityGlobalIllumination(around, 1.0, surface.Normal);
}
void LightingBlinnPhong_GI(SurfaceOutput surface, UnityGIInput around, inout UnityGI gi) {
    LightingLambert_GI(surface, around, gi);
}

// Fills the G-buffer, and returns the light that the surface shows without any source.
half4 tessera_SimpleGbuffer(SurfaceOutput surface, half3 specular, UnityGI gi, out half4 albedo, out half4 finish,
                            out half4 normal) {
    UnityStandardData stored = {surface.Albedo, 1.0, specular * surface.Gloss * UNITY_INV_PI, surface.Specular,
                                surface.Normal};
    UnityStandardDataToGbuffer(stored, albedo, finish, normal);
#ifdef TESSERA_GBUFFER
    // Tessera's lights know Blinn-Phong itself, as model 0, with exponents up to 50.
    finish = half4(specular * surface.Gloss, surface.Specular * 128.0 / 50.0);
    normal.a = 0.0;
#endif
    return half4(surface.Emission + surface.Albedo * gi.indirect.diffuse, 1.0);
}
half4 LightingLambert_Deferred(SurfaceOutput surface, UnityGI gi, out half4 albedo, out half4 finish,
                               out half4 normal) {
    surface.Specular = 0.0;
    return tessera_SimpleGbuffer(surface, 0.0, gi, albedo, finish, normal);
}
half4 LightingBlinnPhong_Deferred(SurfaceOutput surface, half3 toEye, UnityGI gi, out half4 albedo, out half4 finish,
                                  out half4 normal) {
    return tessera_SimpleGbuffer(surface, _SpecColor.rgb, gi, albedo, finish, normal);
}

// What a hull shader's constant function returns for a triangle.
struct UnityTessellationFactors {
    float edge[3] : SV_TessFactor;
    float inside : SV_InsideTessFactor;
};

#endif
