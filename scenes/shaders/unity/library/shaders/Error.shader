// Magenta, which stands for a shader that could not run.
Shader "Hidden/InternalErrorShader" {
    SubShader {
        Pass {
            CGPROGRAM
            #pragma vertex Place
            #pragma fragment Shade
            float4 Place(float4 vertex : POSITION) : SV_POSITION { return UnityObjectToClipPos(vertex); }
            float4 Shade() : SV_Target { return float4(1, 0, 1, 1); }
            ENDCG
        }
    }
}
