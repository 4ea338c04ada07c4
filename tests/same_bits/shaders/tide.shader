// Reaches for as much of the frame as one shader can: lights, shadows, fog, a grab, the depth texture and the time.
Shader "Tests/Tide" {
    Properties {
        _Tint ("Tint", Color) = (0.3, 0.6, 0.8, 1)
        [Toggle(_WAVES)] _Waves ("Waves", Float) = 1
        [Enum(UnityEngine.Rendering.CullMode)] _Cull ("Cull", Float) = 2
    }
    CGINCLUDE
    #pragma vertex vert
    #pragma shader_feature _WAVES
    #pragma multi_compile_fog
    #include "UnityCG.cginc"
    #include "AutoLight.cginc"
    float4 _Tint, _LightColor0;
    sampler2D _GrabTexture, _CameraDepthTexture;

    struct Surface {
        float4 pos : SV_POSITION;
        float3 world : TEXCOORD0;
        float4 screen : TEXCOORD1;
        SHADOW_COORDS(2)
        UNITY_FOG_COORDS(3)
    };

    Surface vert(appdata_base v) {
        Surface o;
        #if _WAVES
        v.vertex.y += 0.1 * sin(v.vertex.x * 2 + _Time.y + _CosTime.w);
        #endif
        o.pos = UnityObjectToClipPos(v.vertex);
        o.world = mul(unity_ObjectToWorld, v.vertex).xyz;
        o.screen = ComputeGrabScreenPos(o.pos);
        TRANSFER_SHADOW(o)
        UNITY_TRANSFER_FOG(o, o.pos);
        return o;
    }

    float4 lit(Surface at) : SV_Target {
        UNITY_LIGHT_ATTENUATION(reaching, at, at.world)
        float3 normal = normalize(cross(ddy(at.world), ddx(at.world)));
        return _Tint * _LightColor0 * reaching * abs(dot(normal, normalize(UnityWorldSpaceLightDir(at.world))));
    }

    float4 water(Surface at) : SV_Target {
        float depth = LinearEyeDepth(tex2Dproj(_CameraDepthTexture, at.screen).x) - at.screen.w;
        float4 color = lerp(tex2Dproj(_GrabTexture, at.screen), lit(at), saturate(0.3 + depth / 2));
        UNITY_APPLY_FOG(at.fogCoord, color);
        return color;
    }
    ENDCG
    SubShader {
        Tags { "Queue" = "AlphaTest" }
        Cull [_Cull]
        GrabPass {}
        Pass {
            Tags { "LightMode" = "ForwardBase" }
            CGPROGRAM
            #pragma fragment water
            #pragma multi_compile_fwdbase
            ENDCG
        }
        Pass {
            Tags { "LightMode" = "ForwardAdd" }
            Blend One One
            ZWrite Off
            CGPROGRAM
            #pragma fragment lit
            #pragma multi_compile_fwdadd_fullshadows
            ENDCG
        }
    }
}
