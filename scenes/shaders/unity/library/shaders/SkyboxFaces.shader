// Six pictures as the sky. The frame draws each pass on one face of a cube.
Shader "Skybox/6 Sided" {
    Properties {
        _Tint ("Tint", Color) = (0.5, 0.5, 0.5, 0.5)
        [Gamma] _Exposure ("Exposure", Range(0, 8)) = 1
        _Rotation ("Degrees around y", Range(0, 360)) = 0
        _FrontTex ("Towards +z", 2D) = "grey" {}
        _BackTex ("Towards -z", 2D) = "grey" {}
        _LeftTex ("Towards +x", 2D) = "grey" {}
        _RightTex ("Towards -x", 2D) = "grey" {}
        _UpTex ("Towards +y", 2D) = "grey" {}
        _DownTex ("Towards -y", 2D) = "grey" {}
    }
    CGINCLUDE
    #pragma vertex Place
    #pragma fragment Shade
    #include "UnityCG.cginc"

    float4 _Tint;
    float _Exposure, _Rotation;

    float4 Place(float3 vertex : POSITION, inout float2 uv : TEXCOORD0) : SV_POSITION {
        float2 turn = float2(cos(radians(_Rotation)), sin(radians(_Rotation)));
        return UnityObjectToClipPos(float3(turn.x * vertex.x - turn.y * vertex.z, vertex.y, dot(turn.yx, vertex.xz)));
    }

    #define SHOW(face) \
        sampler2D face; \
        float4 Shade(float2 uv : TEXCOORD0) : SV_Target { \
            return float4(tex2D(face, uv).rgb * _Tint.rgb * unity_ColorSpaceDouble.rgb * _Exposure, 1.0); \
        }
    ENDCG
    SubShader {
        Tags { "Queue" = "Background" "RenderType" = "Background" "PreviewType" = "Skybox" }
        Cull Off
        ZWrite Off
        Pass { CGPROGRAM SHOW(_FrontTex) ENDCG }
        Pass { CGPROGRAM SHOW(_BackTex) ENDCG }
        Pass { CGPROGRAM SHOW(_LeftTex) ENDCG }
        Pass { CGPROGRAM SHOW(_RightTex) ENDCG }
        Pass { CGPROGRAM SHOW(_UpTex) ENDCG }
        Pass { CGPROGRAM SHOW(_DownTex) ENDCG }
    }
}
