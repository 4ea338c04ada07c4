// One direction of the blur behind frosted glass. After the skybox, a command buffer copies the screen to half size,
// blits it through this with steps of (2, 0), (0, 2), (4, 0) and (0, 4) screen pixels, and sets the result as the
// global _GrabBlurTexture. Give the temporaries the camera's format: 8 bits would clip an HDR picture.
Shader "Tessera/Glass Blur" {
    Properties {
        _MainTex ("Source", 2D) = "black" {}
    }
    SubShader {
        Pass {
            ZTest Always
            ZWrite Off
            Cull Off

            CGPROGRAM
            #pragma vertex vert_img
            #pragma fragment Blur
            #include "UnityCG.cginc"

            sampler2D _MainTex;
            // From one tap to the next. It is in pixels, so the command buffer still holds when the window's size
            // changes.
            float2 _BlurStep;

            static const float weights[7] = {0.05, 0.10, 0.15, 0.40, 0.15, 0.10, 0.05};

            float4 Blur(v2f_img pixel) : SV_Target {
                float2 stride = _BlurStep / _ScreenParams.xy;
                float4 sum = 0;
                for (int tap = -3; tap <= 3; ++tap) sum += tex2D(_MainTex, pixel.uv + stride * tap) * weights[tap + 3];
                return sum;
            }
            ENDCG
        }
    }
}
