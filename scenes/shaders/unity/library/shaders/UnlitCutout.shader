// A picture, with holes where its alpha is low.
Shader "Unlit/Transparent Cutout" {
    Properties {
        _MainTex ("Picture", 2D) = "white" {}
        _Cutoff ("Least alpha", Range(0, 1)) = 0.5
    }
    SubShader {
        Tags { "Queue" = "AlphaTest" "RenderType" = "TransparentCutout" }
        Pass {
            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Shade
            #pragma multi_compile_fog
            #define UNLIT_COLOR(uv) tex2D(_MainTex, uv)
            #define WITH_HOLES
            #include "Tessera/UnlitPass.cginc"
            ENDCG
        }
    }
}
