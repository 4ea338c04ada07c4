// A cube map as the sky. A tint of middle grey leaves it as it is.
Shader "Skybox/Cubemap" {
    Properties {
        _Tint ("Tint", Color) = (0.5, 0.5, 0.5, 0.5)
        [Gamma] _Exposure ("Exposure", Range(0, 8)) = 1
        _Rotation ("Degrees around y", Range(0, 360)) = 0
        _Tex ("Sky", Cube) = "grey" {}
    }
    SubShader {
        Tags { "Queue" = "Background" "RenderType" = "Background" "PreviewType" = "Skybox" }
        Pass {
            Cull Off
            ZWrite Off
            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Shade
            #include "UnityCG.cginc"

            samplerCUBE _Tex;
            float4 _Tex_HDR, _Tint;
            float _Exposure, _Rotation;

            float4 Place(float3 vertex : POSITION, out float3 direction : TEXCOORD0) : SV_POSITION {
                float sine, cosine;
                sincos(radians(_Rotation), sine, cosine);
                direction = float3(cosine * vertex.x + sine * vertex.z, vertex.y, cosine * vertex.z - sine * vertex.x);
                return UnityObjectToClipPos(vertex);
            }

            float4 Shade(float3 direction : TEXCOORD0) : SV_Target {
                float3 sky = DecodeHDR(texCUBE(_Tex, direction), _Tex_HDR);
                return float4(sky * _Tint.rgb * unity_ColorSpaceDouble.rgb * _Exposure, 1.0);
            }
            ENDCG
        }
    }
}
