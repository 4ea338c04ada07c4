// A picture, opaque.
Shader "Unlit/Texture" {
    Properties {
        _MainTex ("Picture", 2D) = "white" {}
    }
    SubShader {
        Tags { "RenderType" = "Opaque" }
        Pass {
            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Shade
            #pragma multi_compile_fog
            #define UNLIT_COLOR(uv) float4(tex2D(_MainTex, uv).rgb, 1.0)
            #include "Tessera/UnlitPass.cginc"
            ENDCG
        }
    }
}
