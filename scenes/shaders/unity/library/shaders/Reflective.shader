// A matte surface that also mirrors a cube map, as strongly as the texture's alpha.
Shader "Legacy Shaders/Reflective/Diffuse" {
    Properties {
        _Color ("Colour", Color) = (1, 1, 1, 1)
        _MainTex ("Albedo", 2D) = "white" {}
        _ReflectColor ("Reflection", Color) = (1, 1, 1, 0.5)
        _Cube ("Surroundings", Cube) = "" {}
    }
    SubShader {
        Tags { "RenderType" = "Opaque" }
        CGPROGRAM
        #pragma surface Describe Lambert
        #define WITH_REFLECTION
        #include "Tessera/LegacySurface.cginc"
        ENDCG
    }
    Fallback "Legacy Shaders/VertexLit"
}
