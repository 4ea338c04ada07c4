// A pane that shows the blurred scene through its bumps. GlassBlur.shader says how _GrabBlurTexture is made.
Shader "Tessera/Frosted Glass" {
    Properties {
        _MainTex ("Tint", 2D) = "white" {}
        _TintAmount ("How much of the tint shows", Range(0, 1)) = 0.1
        [Normal] _BumpMap ("Normal map", 2D) = "bump" {}
        _BumpAmount ("How far the bumps bend the view", Range(0, 64)) = 10
    }
    SubShader {
        // After the blur is made, and unblended: what lies behind is already in the texture.
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" }
        Pass {
            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Shade
            #pragma multi_compile_fog
            #include "UnityCG.cginc"

            sampler2D _MainTex, _BumpMap, _GrabBlurTexture;
            float4 _MainTex_ST, _BumpMap_ST, _GrabBlurTexture_TexelSize;
            float _TintAmount, _BumpAmount;

            struct Varyings {
                float4 position : SV_POSITION;
                float4 screen : TEXCOORD0;
                float4 tintAndBumpUV : TEXCOORD1;
                float eyeDepth : TEXCOORD2;
                UNITY_FOG_COORDS(3)
            };

            Varyings Place(appdata_base v) {
                Varyings placed;
                placed.position = UnityObjectToClipPos(v.vertex);
                placed.screen = ComputeScreenPos(placed.position);
                placed.tintAndBumpUV = float4(TRANSFORM_TEX(v.texcoord, _MainTex), TRANSFORM_TEX(v.texcoord, _BumpMap));
                COMPUTE_EYEDEPTH(placed.eyeDepth);
                UNITY_TRANSFER_FOG(placed, placed.position);
                return placed;
            }

            // 0 at the near plane, and soon nearly 1. Clip z over w would be that on some platforms, but where depth is
            // reversed it is soon nearly 0, and the bumps vanish.
            float Farness(float eyeDepth) {
                float nearPlane = _ProjectionParams.y, farPlane = _ProjectionParams.z;
                float share = (eyeDepth - nearPlane) / (farPlane - nearPlane);
                return unity_OrthoParams.w == 0 ? share * farPlane / eyeDepth : share;
            }

            float4 Shade(Varyings pixel) : SV_Target {
                float2 lean = UnpackNormal(tex2D(_BumpMap, pixel.tintAndBumpUV.zw)).xy;
                float2 shift = lean * _BumpAmount * abs(_GrabBlurTexture_TexelSize.xy) * Farness(pixel.eyeDepth);
                float4 behind = tex2D(_GrabBlurTexture, pixel.screen.xy / pixel.screen.w + shift);
                float4 color = lerp(behind, tex2D(_MainTex, pixel.tintAndBumpUV.xy), _TintAmount);
                UNITY_APPLY_FOG(pixel.fogCoord, color);
                return color;
            }
            ENDCG
        }
    }
}
