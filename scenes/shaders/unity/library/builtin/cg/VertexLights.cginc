// Part of UnityCG.cginc: the cheap kinds of light, which are spherical harmonics and lights for each vertex.

#include "Tessera/Ambient.hlsl"

// The first two bands, and the third. The normal's w is 1.
half3 SHEvalLinearL0L1(half4 normal) { return tessera_LowBands(normal); }
half3 SHEvalLinearL2(half4 normal) { return tessera_HighBand(normal.xyz); }

// The coefficients are linear in either colour space.
half3 tessera_InColorSpace(half3 light) { return IsGammaSpace() ? LinearToGammaSpace(light) : light; }
half3 ShadeSH9(half4 normal) { return tessera_InColorSpace(SHEvalLinearL0L1(normal) + SHEvalLinearL2(normal)); }
half3 ShadeSH12Order(half4 normal) { return tessera_InColorSpace(SHEvalLinearL0L1(normal)); }
half3 ShadeSH3Order(half4 normal) { return tessera_InColorSpace(SHEvalLinearL2(normal)); }

#if (defined(UNITY_PASS_FORWARDBASE) || defined(UNITY_PASS_DEFERRED)) && !defined(TESSERA_NO_AMBIENT)
#define UNITY_SHOULD_SAMPLE_SH 1
#else
#define UNITY_SHOULD_SAMPLE_SH 0
#endif

// Matte light from four point lights, with one in each component of the vectors.
float3 Shade4PointLights(float4 lightX, float4 lightY, float4 lightZ, float3 color0, float3 color1, float3 color2,
                         float3 color3, float4 falloffs, float3 position, float3 normal) {
    float3 colors[4] = {color0, color1, color2, color3};
    float3 sum = 0.0;
    for (int light = 0; light < 4; ++light) {
        float3 toLight = float3(lightX[light], lightY[light], lightZ[light]) - position;
        float squared = max(dot(toLight, toLight), 1e-6);
        sum += colors[light] * max(dot(normal, toLight) * rsqrt(squared), 0.0) / (1.0 + squared * falloffs[light]);
    }
    return sum;
}

// Ambient and matte light in a pass whose LightMode is Vertex. Those lights are in view space.
float3 ShadeVertexLightsFull(float4 vertex, float3 normal, int lightCount, bool withSpots) {
    float3 position = UnityObjectToViewPos(vertex);
    float3 facing = normalize(mul((float3x3)UNITY_MATRIX_IT_MV, normal));
    float3 sum = UNITY_LIGHTMODEL_AMBIENT.rgb;
    for (int light = 0; light < lightCount; ++light) {
        float3 toLight = unity_LightPosition[light].xyz - position * unity_LightPosition[light].w;
        float squared = max(dot(toLight, toLight), 1e-6);
        float3 direction = toLight * rsqrt(squared);
        float4 shape = unity_LightAtten[light];
        float cone = saturate((max(dot(direction, unity_SpotDirection[light].xyz), 0.0) - shape.x) * shape.y);
        float arriving = (withSpots ? cone : 1.0) / (1.0 + squared * shape.z);
        sum += unity_LightColor[light].rgb * (max(dot(facing, direction), 0.0) * arriving);
    }
    return sum;
}
float3 ShadeVertexLights(float4 vertex, float3 normal) { return ShadeVertexLightsFull(vertex, normal, 4, false); }

struct v2f_vertex_lit {
    float2 uv : TEXCOORD0;
    fixed4 diff : COLOR0;
    fixed4 spec : COLOR1;
};

fixed4 VertexLight(v2f_vertex_lit lit, sampler2D albedo) {
    fixed4 texel = tex2D(albedo, lit.uv);
    return fixed4(texel.rgb * lit.diff.rgb + texel.a * lit.spec.rgb, texel.a * lit.diff.a);
}
