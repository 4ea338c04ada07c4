// A picture times a colour, for URP.
Shader "Universal Render Pipeline/Unlit" {
    Properties {
        [MainTexture] _BaseMap ("Albedo", 2D) = "white" {}
        [MainColor] _BaseColor ("Colour", Color) = (1, 1, 1, 1)
        _Cutoff ("Least alpha", Range(0, 1)) = 0.5
        _Surface ("1 if it is transparent", Float) = 0
        _Cull ("Cull", Float) = 2
        [HideInInspector] _SrcBlend ("", Float) = 1
        [HideInInspector] _DstBlend ("", Float) = 0
        [HideInInspector] _ZWrite ("", Float) = 1
    }
    SubShader {
        Tags { "RenderType" = "Opaque" "RenderPipeline" = "UniversalPipeline" }
        Pass {
            Name "Unlit"
            Blend [_SrcBlend] [_DstBlend]
            ZWrite [_ZWrite]
            Cull [_Cull]
            HLSLPROGRAM
            #pragma vertex Place
            #pragma fragment Shade
            #pragma shader_feature _ALPHATEST_ON
            #pragma multi_compile_fog
            #include "Packages/com.unity.render-pipelines.universal/Shaders/UnlitInput.hlsl"

            float4 Place(float3 position : POSITION, inout float2 uv : TEXCOORD0,
                         out float fog : TEXCOORD1) : SV_POSITION {
                float4 projected = TransformObjectToHClip(position);
                uv = TRANSFORM_TEX(uv, _BaseMap);
                fog = ComputeFogFactor(projected.z);
                return projected;
            }

            half4 Shade(float2 uv : TEXCOORD0, float fog : TEXCOORD1) : SV_Target {
                half4 color = _BaseMap.Sample(sampler_BaseMap, uv) * _BaseColor;
                return half4(MixFog(color.rgb, fog),
                             OutputAlpha(AlphaDiscard(color.a, _Cutoff), IsSurfaceTypeTransparent(_Surface)));
            }
            ENDHLSL
        }
        UsePass "Universal Render Pipeline/Lit/DepthOnly"
    }
}
