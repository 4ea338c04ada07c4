// One colour.
Shader "Unlit/Color" {
    Properties {
        _Color ("Colour", Color) = (1, 1, 1, 1)
    }
    SubShader {
        Tags { "RenderType" = "Opaque" }
        Pass {
            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Shade
            #pragma multi_compile_fog
            #define UNLIT_COLOR(uv) float4(_Color.rgb, 1.0)
            #include "Tessera/UnlitPass.cginc"
            ENDCG
        }
    }
}
