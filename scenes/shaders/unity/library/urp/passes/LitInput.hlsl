// The properties of URP's Lit shader, and the material that they give at a uv.
#ifndef UNIVERSAL_LIT_INPUT_INCLUDED
#define UNIVERSAL_LIT_INPUT_INCLUDED

#include "Packages/com.unity.render-pipelines.universal/Shaders/UnlitInput.hlsl"
#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/ParallaxMapping.hlsl"

half4 _SpecColor, _EmissionColor;
half _Smoothness, _Metallic, _BumpScale, _Parallax, _OcclusionStrength;
Texture2D _ParallaxMap, _OcclusionMap, _MetallicGlossMap, _SpecGlossMap;
SamplerState sampler_ParallaxMap, sampler_OcclusionMap, sampler_MetallicGlossMap, sampler_SpecGlossMap;

// The specular colour or, in red, how metallic it is; and the smoothness in alpha.
half4 SampleMetallicSpecGloss(float2 uv, half albedoAlpha) {
#if defined(_METALLICSPECGLOSSMAP) && defined(_SPECULAR_SETUP)
    half4 finish = _SpecGlossMap.Sample(sampler_SpecGlossMap, uv);
#elif defined(_METALLICSPECGLOSSMAP)
    half4 finish = _MetallicGlossMap.Sample(sampler_MetallicGlossMap, uv);
#elif defined(_SPECULAR_SETUP)
    half4 finish = half4(_SpecColor.rgb, 1.0);
#else
    half4 finish = half4(_Metallic.xxx, 1.0);
#endif
#ifdef _SMOOTHNESS_TEXTURE_ALBEDO_CHANNEL_A
    finish.a = albedoAlpha;
#endif
    return finish * half4(1, 1, 1, _Smoothness);
}

half SampleOcclusion(float2 uv) {
#ifdef _OCCLUSIONMAP
    return LerpWhiteTo(_OcclusionMap.Sample(sampler_OcclusionMap, uv).g, _OcclusionStrength);
#else
    return 1.0;
#endif
}

void ApplyPerPixelDisplacement(half3 viewDirectionTS, inout float2 uv) {
#ifdef _PARALLAXMAP
    uv += ParallaxMapping(_ParallaxMap, sampler_ParallaxMap, viewDirectionTS, _Parallax, uv);
#endif
}

void InitializeStandardLitSurfaceData(float2 uv, out SurfaceData surface) {
    half4 texel = _BaseMap.Sample(sampler_BaseMap, uv), finish = SampleMetallicSpecGloss(uv, texel.a);
    surface = (SurfaceData)0;
    surface.alpha = Alpha(texel.a, _BaseColor, _Cutoff);
    surface.albedo = AlphaModulate(texel.rgb * _BaseColor.rgb, surface.alpha);
#ifdef _SPECULAR_SETUP
    surface.metallic = 1.0;
    surface.specular = finish.rgb;
#else
    surface.metallic = finish.r;
#endif
    surface.smoothness = finish.a;
    surface.normalTS = SampleNormal(uv, _BumpMap, sampler_BumpMap, _BumpScale);
    surface.occlusion = SampleOcclusion(uv);
    surface.emission = SampleEmission(uv, _EmissionColor.rgb, _EmissionMap, sampler_EmissionMap);
}

#endif
