// Lit at its vertices. Most fallbacks end here, for the sake of its ShadowCaster pass.
Shader "Legacy Shaders/VertexLit" {
    Properties {
        _Color ("Colour", Color) = (1, 1, 1, 1)
        _Emission ("Emission", Color) = (0, 0, 0, 0)
        _MainTex ("Albedo", 2D) = "white" {}
    }
    SubShader {
        Tags { "RenderType" = "Opaque" }
        Pass {
            Tags { "LightMode" = "Vertex" }
            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Shade
            #pragma multi_compile_fog
            #include "UnityCG.cginc"

            sampler2D _MainTex;
            float4 _MainTex_ST, _Color, _Emission;

            struct Varyings {
                float4 pos : SV_POSITION;
                float2 uv : TEXCOORD0;
                float3 light : TEXCOORD1;
                UNITY_FOG_COORDS(2)
            };

            Varyings Place(appdata_base v) {
                Varyings placed;
                placed.pos = UnityObjectToClipPos(v.vertex);
                placed.uv = TRANSFORM_TEX(v.texcoord, _MainTex);
                placed.light = _Emission.rgb + _Color.rgb * ShadeVertexLightsFull(v.vertex, v.normal, 8, true);
                UNITY_TRANSFER_FOG(placed, placed.pos);
                return placed;
            }

            float4 Shade(Varyings pixel) : SV_Target {
                float4 color = float4(tex2D(_MainTex, pixel.uv).rgb * pixel.light, 1.0);
                UNITY_APPLY_FOG(pixel.fogCoord, color);
                return color;
            }
            ENDCG
        }
        Pass {
            Name "ShadowCaster"
            Tags { "LightMode" = "ShadowCaster" }
            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Shade
            #pragma multi_compile_shadowcaster
            #include "UnityCG.cginc"

            float4 Place(float4 vertex : POSITION) : SV_POSITION {
                return UnityApplyLinearShadowBias(UnityObjectToClipPos(vertex));
            }
            float4 Shade() : SV_Target { return 0; }
            ENDCG
        }
    }
}
