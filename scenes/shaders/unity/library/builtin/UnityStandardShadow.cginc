// The Standard shader's ShadowCaster pass, which others borrow: vertShadowCaster and fragShadowCaster.
#ifndef UNITY_STANDARD_SHADOW_INCLUDED
#define UNITY_STANDARD_SHADOW_INCLUDED

#include "Tessera/Dither.hlsl"
#include "UnityStandardUtils.cginc"

half4 _Color;
half _Cutoff;
sampler2D _MainTex;
float4 _MainTex_ST;

struct VertexInput {
    float4 vertex : POSITION;
    float3 normal : NORMAL;
    float2 uv0 : TEXCOORD0;
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

struct VertexOutputShadowCaster {
    float2 tex : TEXCOORD1;
};

void vertShadowCaster(VertexInput v, out float4 position : SV_POSITION, out VertexOutputShadowCaster passed) {
    UNITY_SETUP_INSTANCE_ID(v);
    TRANSFER_SHADOW_CASTER_NOPOS(passed, position)
    passed.tex = TRANSFORM_TEX(v.uv0, _MainTex);
}

half4 fragShadowCaster(float4 position : SV_POSITION, VertexOutputShadowCaster passed) : SV_Target {
#if defined(_ALPHATEST_ON)
    clip(tex2D(_MainTex, passed.tex).a * _Color.a - _Cutoff);
#elif defined(_ALPHABLEND_ON) || defined(_ALPHAPREMULTIPLY_ON)
    clip(tex2D(_MainTex, passed.tex).a * _Color.a - tessera_DitherThreshold(position.xy));
#endif
    return 0;
}

#endif
