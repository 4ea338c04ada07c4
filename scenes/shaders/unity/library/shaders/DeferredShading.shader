// The deferred path's lights with the Standard shader's reflection, and the pass that decodes them without HDR.
Shader "Hidden/Internal-DeferredShading" {
    SubShader {
        Pass {
            ZWrite Off
            Blend [_SrcBlend] [_DstBlend]
            CGPROGRAM
            #pragma vertex vert_deferred
            #pragma fragment Shade
            #pragma multi_compile_lightpass
            #pragma multi_compile _ UNITY_HDR_ON
            #include "UnityDeferredLibrary.cginc"
            #include "UnityPBSLighting.cginc"

            sampler2D _CameraGBufferTexture0, _CameraGBufferTexture1, _CameraGBufferTexture2;

            half4 Shade(unity_v2f_deferred pixel) : SV_Target {
                float3 position;
                float2 uv;
                float attenuation, fadeDistance;
                UnityLight light = (UnityLight)0;
                UnityDeferredCalculateLightParams(pixel, position, uv, light.dir, attenuation, fadeDistance);
                light.color = _LightColor.rgb * attenuation;

                UnityStandardData surface = UnityStandardDataFromGbuffer(
                    tex2D(_CameraGBufferTexture0, uv), tex2D(_CameraGBufferTexture1, uv),
                        tex2D(_CameraGBufferTexture2, uv));
                half4 lit = UNITY_BRDF_PBS(surface.diffuseColor, surface.specularColor,
                                           1.0 - SpecularStrength(surface.specularColor),
                                           surface.smoothness, surface.normalWorld,
                                               normalize(UnityWorldSpaceViewDir(position)),
                                           light, (UnityIndirect)0);
            #ifndef UNITY_HDR_ON
                lit.rgb = exp2(-lit.rgb);
            #endif
                return lit;
            }
            ENDCG
        }
        Pass {
            ZTest Always
            ZWrite Off
            Cull Off
            Stencil { Ref [_StencilNonBackground] ReadMask [_StencilNonBackground] Comp Equal }
            CGPROGRAM
            #pragma vertex vert_img
            #pragma fragment Decode
            #include "UnityCG.cginc"

            sampler2D _LightBuffer;

            // Half of the buffer's lowest step stands in for 0, whose logarithm no fog could cover.
            half4 Decode(v2f_img pixel) : SV_Target {
                return half4(-log2(max(tex2D(_LightBuffer, pixel.uv).rgb, 0.5 / 1023.0)), 1.0);
            }
            ENDCG
        }
    }
}
