// A Blinn-Phong surface for the deferred path, to be lit by DeferredLights.shader.
Shader "Tessera/G-Buffer" {
    Properties {
        _MainTex ("Albedo", 2D) = "white" {}
        _Color ("Multiplies the albedo", Color) = (1, 1, 1, 1)
        _Highlight ("The highlight's colour", Color) = (0, 0, 0, 1)
        _Gloss ("The highlight's exponent", Range(8, 50)) = 20
        [HDR] _Emission ("The light that it gives off", Color) = (0, 0, 0, 1)
    }
    SubShader {
        Tags { "RenderType" = "Opaque" }
        Pass {
            Tags { "LightMode" = "Deferred" }

            CGPROGRAM
            #pragma target 3.0
            #pragma exclude_renderers nomrt
            #pragma vertex Place
            #pragma fragment Store
            #pragma multi_compile _ UNITY_HDR_ON
            #include "UnityCG.cginc"

            sampler2D _MainTex;
            float4 _MainTex_ST, _Color, _Highlight, _Emission;
            float _Gloss;

            struct Varyings {
                float4 position : SV_POSITION;
                float2 uv : TEXCOORD0;
                float3 normal : TEXCOORD1;
            };

            struct GBuffer {
                float4 albedoAndOcclusion : SV_Target0;
                float4 highlightAndGloss : SV_Target1;
                float4 normal : SV_Target2;
                float4 light : SV_Target3;
            };

            Varyings Place(appdata_base v) {
                Varyings placed;
                placed.position = UnityObjectToClipPos(v.vertex);
                placed.uv = TRANSFORM_TEX(v.texcoord, _MainTex);
                placed.normal = UnityObjectToWorldNormal(v.normal);
                return placed;
            }

            GBuffer Store(Varyings pixel) {
                float3 albedo = tex2D(_MainTex, pixel.uv).rgb * _Color.rgb;
                // The last target is where light gathers. With the albedo itself written there, everything would glow.
                float3 glow = _Emission.rgb + albedo * UNITY_LIGHTMODEL_AMBIENT.rgb;
            #ifndef UNITY_HDR_ON
                glow = exp2(-glow);
            #endif

                GBuffer stored;
                stored.albedoAndOcclusion = float4(albedo, 1);
                stored.highlightAndGloss = float4(_Highlight.rgb, _Gloss / 50);
                stored.normal = float4(normalize(pixel.normal) * 0.5 + 0.5, 0);
                stored.light = float4(glow, 1);
                return stored;
            }
            ENDCG
        }

        UsePass "Legacy Shaders/VertexLit/SHADOWCASTER"
    }
}
