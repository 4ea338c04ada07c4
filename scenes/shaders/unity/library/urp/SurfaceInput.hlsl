// The three textures that most of URP's materials have.
#ifndef UNIVERSAL_INPUT_SURFACE_INCLUDED
#define UNIVERSAL_INPUT_SURFACE_INCLUDED

#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/CommonMaterial.hlsl"
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/SurfaceData.hlsl"

Texture2D _BaseMap, _BumpMap, _EmissionMap;
SamplerState sampler_BaseMap, sampler_BumpMap, sampler_EmissionMap;
float4 _BaseMap_TexelSize;

// With _ALPHATEST_ON this also discards.
half Alpha(half textureAlpha, half4 color, half cutoff) {
#if defined(_SMOOTHNESS_TEXTURE_ALBEDO_CHANNEL_A) || defined(_GLOSSINESS_FROM_BASE_ALPHA)
    textureAlpha = 1.0;
#endif
    return AlphaDiscard(textureAlpha * color.a, cutoff);
}

half4 SampleAlbedoAlpha(float2 uv, TEXTURE2D_PARAM(map, state)) { return map.Sample(state, uv); }

half3 SampleNormal(float2 uv, TEXTURE2D_PARAM(map, state), half scale = 1.0) {
#ifdef _NORMALMAP
    return UnpackNormalScale(map.Sample(state, uv), scale);
#else
    return half3(0, 0, 1);
#endif
}

half3 SampleEmission(float2 uv, half3 color, TEXTURE2D_PARAM(map, state)) {
#ifdef _EMISSION
    return map.Sample(state, uv).rgb * color;
#else
    return 0.0;
#endif
}

#endif
