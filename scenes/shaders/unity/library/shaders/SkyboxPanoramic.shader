// A picture of all longitudes and latitudes as the sky, with +x in its middle.
Shader "Skybox/Panoramic" {
    Properties {
        _Tint ("Tint", Color) = (0.5, 0.5, 0.5, 0.5)
        [Gamma] _Exposure ("Exposure", Range(0, 8)) = 1
        _Rotation ("Degrees around y", Range(0, 360)) = 0
        _MainTex ("Sky", 2D) = "grey" {}
    }
    SubShader {
        Tags { "Queue" = "Background" "RenderType" = "Background" "PreviewType" = "Skybox" }
        Cull Off
        ZWrite Off
        Pass {
            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Shade
            #include "UnityCG.cginc"

            sampler2D _MainTex;
            float4 _Tint;
            float _Exposure, _Rotation;

            float4 Place(float3 vertex : POSITION, out float3 direction : TEXCOORD0) : SV_POSITION {
                direction = vertex;
                return UnityObjectToClipPos(vertex);
            }

            float4 Shade(float3 direction : TEXCOORD0) : SV_Target {
                float longitude = atan2(direction.z, direction.x) - radians(_Rotation);
                float latitude = atan2(direction.y, length(direction.xz));
                float2 uv = float2(frac(0.5 - longitude / UNITY_TWO_PI), 0.5 + latitude / UNITY_PI);
                // u jumps at the seam, where derivatives would choose the smallest mip level.
                float3 sky = tex2Dlod(_MainTex, float4(uv, 0, 0)).rgb;
                return float4(sky * _Tint.rgb * unity_ColorSpaceDouble.rgb * _Exposure, 1.0);
            }
            ENDCG
        }
    }
}
