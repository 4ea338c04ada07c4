// A picture, blended by its alpha.
Shader "Unlit/Transparent" {
    Properties {
        _MainTex ("Picture", 2D) = "white" {}
    }
    SubShader {
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" }
        Pass {
            ZWrite Off
            Blend SrcAlpha OneMinusSrcAlpha, One OneMinusSrcAlpha
            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Shade
            #pragma multi_compile_fog
            #define UNLIT_COLOR(uv) tex2D(_MainTex, uv)
            #include "Tessera/UnlitPass.cginc"
            ENDCG
        }
    }
}
