// Hides all but the cells that FogOfWarCells.shader has marked, for URP. At BeforeRenderingPostProcessing, copy the
// camera's colour, and draw it back through this with Blitter. Get the mask anew each frame, at the camera's size, and
// set it as the global _FogOfWarMask.
Shader "Tessera/Fog of War" {
    Properties {
        _FogColor ("Colour; alpha below 1 lets the scene through", Color) = (0, 0, 0, 1)
        _ExploredDimming ("The share of fog on cells that are only explored", Range(0, 1)) = 0
    }
    SubShader {
        Tags { "RenderPipeline" = "UniversalPipeline" }
        Pass {
            ZTest Always
            ZWrite Off
            Cull Off

            HLSLPROGRAM
            // Blit.hlsl's vertex stage passes the uv on. One that forgets to makes every pixel read the same texel.
            #pragma vertex Vert
            #pragma fragment Hide
            #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
            #include "Packages/com.unity.render-pipelines.core/Runtime/Utilities/Blit.hlsl"

            TEXTURE2D(_FogOfWarMask);
            SAMPLER(sampler_FogOfWarMask);
            SAMPLER(sampler_BlitTexture);

            CBUFFER_START(UnityPerMaterial)
            float4 _FogColor;
            float _ExploredDimming;
            CBUFFER_END

            float4 Hide(Varyings pixel) : SV_Target {
                float2 marks = step(0.5, SAMPLE_TEXTURE2D(_FogOfWarMask, sampler_FogOfWarMask, pixel.texcoord).rg);
                float seen = marks.r, inSight = marks.g;
                float fog = _FogColor.a * (1 - seen * lerp(1 - _ExploredDimming, 1, inSight));
                float4 scene = SAMPLE_TEXTURE2D_X(_BlitTexture, sampler_BlitTexture, pixel.texcoord);
                return lerp(scene, float4(_FogColor.rgb, 1), fog);
            }
            ENDHLSL
        }
    }
}
