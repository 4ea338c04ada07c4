Shader "Fuzz/Blocks" {
    Properties {
        [KeywordEnum(A, B)] _Mode ("Mode", Float) = 1
        [HDR] _Color ("Color", Color) = (1, 0.5, 0, 1)
        _Cut ("Cut", Range(0, 1)) = 0.5
        _MainTex ("Base", 2D) = "white" {}
    }
    Category {
        Tags { "Queue" = "Transparent-1" }
        Blend 0 SrcAlpha [_Mode], One Zero BlendOp Max ColorMask RG Offset -1, 1
        Stencil { Ref 1 CompBack Equal Pass IncrWrap }
        SubShader {
            GrabPass { "_Behind" }
            Pass {
                Name "Old" Lighting On AlphaTest Greater [_Cut]
                Material { Diffuse [_Color] Ambient (1, 1, 1, [_Cut]) }
                SetTexture [_MainTex] { constantColor [_Color] combine texture lerp(constant) primary DOUBLE, one - previous }
            }
            UsePass "Fuzz/Blocks/OLD"
            CGPROGRAM
            #pragma surface surf Lambert alpha:fade
            #pragma shader_feature _MODE_A _MODE_B
            struct Input { float2 uv_MainTex; };
            void surf(Input at, inout SurfaceOutput o) { o.Albedo = at.uv_MainTex.x; }
            ENDCG
        }
    }
    Fallback "VertexLit"
}
