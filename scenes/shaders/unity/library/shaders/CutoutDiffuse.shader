// A matte surface with holes, which its shadow has too.
Shader "Legacy Shaders/Transparent/Cutout/Diffuse" {
    Properties {
        _Color ("Colour", Color) = (1, 1, 1, 1)
        _MainTex ("Albedo", 2D) = "white" {}
        _Cutoff ("Least alpha", Range(0, 1)) = 0.5
    }
    SubShader {
        Tags { "Queue" = "AlphaTest" "RenderType" = "TransparentCutout" }
        CGPROGRAM
        #pragma surface Describe Lambert alphatest:_Cutoff addshadow
        #include "Tessera/LegacySurface.cginc"
        ENDCG
    }
}
