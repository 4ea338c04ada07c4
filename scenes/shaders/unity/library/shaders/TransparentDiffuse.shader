// A matte surface that fades by its alpha, and casts no shadow.
Shader "Legacy Shaders/Transparent/Diffuse" {
    Properties {
        _Color ("Colour", Color) = (1, 1, 1, 1)
        _MainTex ("Albedo", 2D) = "white" {}
    }
    SubShader {
        Tags { "Queue" = "Transparent" "RenderType" = "Transparent" }
        CGPROGRAM
        #pragma surface Describe Lambert alpha:fade
        #include "Tessera/LegacySurface.cginc"
        ENDCG
    }
}
