// Blinn-Phong lights for what GBuffer.shader has stored. It replaces the "Deferred" shader of the Graphics Settings.
// Each pass has its own state: what stands in the SubShader would make the second pass blend too.
Shader "Tessera/Deferred Lights" {
    SubShader {
        // One light.
        Pass {
            ZWrite Off
            // The pipeline adds with HDR, and multiplies without. Adding there would make light darken.
            Blend [_SrcBlend] [_DstBlend]

            CGPROGRAM
            #pragma target 3.0
            #pragma exclude_renderers nomrt
            // The library's vertex stage gives the view ray the sign that a light's volume needs.
            #pragma vertex vert_deferred
            #pragma fragment Reflect
            #pragma multi_compile_lightpass
            #pragma multi_compile _ UNITY_HDR_ON
            #include "UnityCG.cginc"
            #include "UnityDeferredLibrary.cginc"

            sampler2D _CameraGBufferTexture0, _CameraGBufferTexture1, _CameraGBufferTexture2;

            float4 Reflect(unity_v2f_deferred pixel) : SV_Target {
                float3 position;
                float2 uv;
                half3 toLight;
                float attenuation, fadeDistance;
                UnityDeferredCalculateLightParams(pixel, position, uv, toLight, attenuation, fadeDistance);

                float3 albedo = tex2D(_CameraGBufferTexture0, uv).rgb;
                float4 highlight = tex2D(_CameraGBufferTexture1, uv);
                float3 normal = normalize(tex2D(_CameraGBufferTexture2, uv).xyz * 2 - 1);

                float facing = dot(normal, toLight);
                float3 halfway = normalize(toLight + normalize(UnityWorldSpaceViewDir(position)));
                float3 reflected = albedo * facing + highlight.rgb *
                    pow(saturate(dot(normal, halfway)), highlight.a * 50);
                float3 light = facing > 0 ? reflected * _LightColor.rgb * attenuation : 0;
            #ifdef UNITY_HDR_ON
                return float4(light, 0);
            #else
                return float4(exp2(-light), 1);
            #endif
            }
            ENDCG
        }

        // Without HDR, turns the gathered 2^-light back into light. It must not blend, and leaves the background alone.
        Pass {
            ZTest Always
            ZWrite Off
            Cull Off
            Stencil {
                Ref [_StencilNonBackground]
                ReadMask [_StencilNonBackground]
                CompFront Equal
                CompBack Equal
            }

            CGPROGRAM
            #pragma target 3.0
            #pragma exclude_renderers nomrt
            #pragma vertex vert_img
            #pragma fragment Decode
            #include "UnityCG.cginc"

            sampler2D _LightBuffer;

            // Half of the buffer's lowest step stands in for 0, whose logarithm is infinite.
            float4 Decode(v2f_img pixel) : SV_Target {
                float3 gathered = max(tex2D(_LightBuffer, pixel.uv).rgb, 0.5 / 1023);
                return float4(-log2(gathered), 1);
            }
            ENDCG
        }
    }
}
