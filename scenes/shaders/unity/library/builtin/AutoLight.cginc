// How much of a forward pass's light reaches a point: its falloff, cookie and shadow, by the light's keywords.
#ifndef AUTOLIGHT_INCLUDED
#define AUTOLIGHT_INCLUDED

#include "UnityShadowLibrary.cginc"

// Shaders that do the look-ups themselves count on these being declared, and on their absence for the main light.
#if defined(POINT_COOKIE)
samplerCUBE _LightTexture0;
#elif defined(POINT) || defined(SPOT) || defined(DIRECTIONAL_COOKIE)
sampler2D _LightTexture0;
#endif
#if defined(POINT_COOKIE) || defined(SPOT)
sampler2D _LightTextureB0;
#endif
#if defined(POINT) || defined(POINT_COOKIE) || defined(SPOT) || defined(DIRECTIONAL_COOKIE)
#define TESSERA_SHAPED_LIGHT
float4x4 unity_WorldToLight;
#endif

#include "Tessera/PassLight.cginc"

#ifdef SPOT
fixed UnitySpotCookie(float4 inLight) { return tex2D(_LightTexture0, inLight.xy / inLight.w + 0.5).a; }
fixed UnitySpotAttenuate(float3 inLight) { return tex2D(_LightTextureB0, dot(inLight, inLight).xx).r; }
#endif

// For a directional light _ShadowCoord is the place on the screen, taken from the output's member `pos`. For the others
// it is the place in the world, taken from a vertex that is called v.
#if defined(SHADOWS_SCREEN)
fixed unitySampleShadow(float4 screenPosition) {
    return tessera_PassShadow(tessera_WorldFromScreen(screenPosition), 0.0);
}
#define SHADOW_COORDS(index) float4 _ShadowCoord : TEXCOORD##index;
#define TRANSFER_SHADOW(output) output._ShadowCoord = ComputeScreenPos(output.pos);
#define SHADOW_ATTENUATION(input) unitySampleShadow(input._ShadowCoord)
#elif (defined(SHADOWS_DEPTH) && defined(SPOT)) || defined(SHADOWS_CUBE)
#define SHADOW_COORDS(index) float3 _ShadowCoord : TEXCOORD##index;
#define TRANSFER_SHADOW(output) output._ShadowCoord = mul(unity_ObjectToWorld, v.vertex).xyz;
#define SHADOW_ATTENUATION(input) tessera_PassShadow(input._ShadowCoord.xyz, 0.0)
#else
#define SHADOW_COORDS(index)
#define TRANSFER_SHADOW(output)
#define SHADOW_ATTENUATION(input) 1.0
#endif

// The newer macros are given the place in the world.
#define UNITY_SHADOW_COORDS(index) SHADOW_COORDS(index)
#ifdef SHADOWS_SCREEN
#define UNITY_TRANSFER_SHADOW(output, lightmapUV) TRANSFER_SHADOW(output)
#define UNITY_SHADOW_ATTENUATION(input, position) SHADOW_ATTENUATION(input)
#else
#define UNITY_TRANSFER_SHADOW(output, lightmapUV)
#define UNITY_SHADOW_ATTENUATION(input, position) tessera_PassShadow(position, 0.0)
#endif

// UNITY_LIGHT_ATTENUATION declares its result. With a shaped light it also declares `lightCoord` and `shadow`.
#ifdef TESSERA_SHAPED_LIGHT
#ifdef SPOT
#define TESSERA_LIGHT_COORD(position) float4 lightCoord = mul(unity_WorldToLight, float4(position, 1.0))
#else
#define TESSERA_LIGHT_COORD(position) float3 lightCoord = mul(unity_WorldToLight, float4(position, 1.0)).xyz
#endif
#define UNITY_LIGHT_ATTENUATION(result, input, position) \
    TESSERA_LIGHT_COORD(position); \
    fixed shadow = UNITY_SHADOW_ATTENUATION(input, position); \
    fixed result = tessera_PassLightShape(position) * shadow;
#define DECLARE_LIGHT_COORDS(index) float3 _LightCoord : TEXCOORD##index;
#define COMPUTE_LIGHT_COORDS(output) output._LightCoord = mul(unity_ObjectToWorld, v.vertex).xyz;
#define LIGHT_ATTENUATION(input) (tessera_PassLightShape(input._LightCoord) * SHADOW_ATTENUATION(input))
#else
#ifdef SHADOWS_SCREEN
#define UNITY_LIGHT_ATTENUATION(result, input, position) fixed result = SHADOW_ATTENUATION(input);
#else
#define UNITY_LIGHT_ATTENUATION(result, input, position) fixed result = 1.0;
#endif
#define DECLARE_LIGHT_COORDS(index)
#define COMPUTE_LIGHT_COORDS(output)
#define LIGHT_ATTENUATION(input) SHADOW_ATTENUATION(input)
#endif

#define LIGHTING_COORDS(light, shadow) DECLARE_LIGHT_COORDS(light) SHADOW_COORDS(shadow)
#define TRANSFER_VERTEX_TO_FRAGMENT(output) COMPUTE_LIGHT_COORDS(output) TRANSFER_SHADOW(output)
#define UNITY_LIGHTING_COORDS(light, shadow) LIGHTING_COORDS(light, shadow)
#define UNITY_TRANSFER_LIGHTING(output, lightmapUV) TRANSFER_VERTEX_TO_FRAGMENT(output)

#endif
