// Part of UnityCG.cginc: numbers and normals in 8-bit channels.

// A number in [0, 1) as digits to the base 255. Each channel gives up what the next one holds.
float4 EncodeFloatRGBA(float value) {
    float4 digits = frac(value * float4(1.0, 255.0, 65025.0, 16581375.0));
    return digits - digits.yzww / 255.0;
}
float2 EncodeFloatRG(float value) {
    float2 digits = frac(value * float2(1.0, 255.0));
    return float2(digits.x - digits.y / 255.0, digits.y);
}
float DecodeFloatRGBA(float4 digits) { return dot(digits, 1.0 / float4(1.0, 255.0, 65025.0, 16581375.0)); }
float DecodeFloatRG(float2 digits) { return digits.x + digits.y / 255.0; }

// A view-space normal by stereographic projection, scaled so that normals which face a little away still fit.
#define TESSERA_STEREOGRAPHIC_SCALE 1.7777
float2 EncodeViewNormalStereo(float3 normal) {
    return normal.xy / ((normal.z + 1.0) * TESSERA_STEREOGRAPHIC_SCALE) * 0.5 + 0.5;
}
float3 DecodeViewNormalStereo(float4 texel) {
    float2 onPlane = (texel.xy * 2.0 - 1.0) * TESSERA_STEREOGRAPHIC_SCALE;
    float height = 2.0 / (dot(onPlane, onPlane) + 1.0);
    return float3(onPlane * height, height - 1.0);
}

// A texel of _CameraDepthNormalsTexture. Its depth is the eye depth over the far distance.
float4 EncodeDepthNormal(float depth, float3 normal) {
    return float4(EncodeViewNormalStereo(normal), EncodeFloatRG(depth));
}
void DecodeDepthNormal(float4 texel, out float depth, out float3 normal) {
    normal = DecodeViewNormalStereo(texel);
    depth = DecodeFloatRG(texel.zw);
}

// Normal maps store x and y. Of red and alpha one holds x and the other 1, so their product serves both layouts.
fixed3 tessera_CompleteNormal(fixed2 stored, float scale) {
    fixed2 lean = (stored * 2.0 - 1.0) * scale;
    return fixed3(lean, sqrt(1.0 - saturate(dot(lean, lean))));
}
fixed3 UnpackNormalWithScale(fixed4 texel, float scale) {
    return tessera_CompleteNormal(fixed2(texel.r * texel.a, texel.g), scale);
}
fixed3 UnpackNormal(fixed4 texel) { return UnpackNormalWithScale(texel, 1.0); }
fixed3 UnpackNormalmapRGorAG(fixed4 texel) { return UnpackNormal(texel); }
fixed3 UnpackNormalDXT5nm(fixed4 texel) { return tessera_CompleteNormal(texel.ag, 1.0); }
