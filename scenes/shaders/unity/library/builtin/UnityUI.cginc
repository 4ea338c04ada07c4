// For the shaders of a canvas.
#ifndef UNITY_UI_INCLUDED
#define UNITY_UI_INCLUDED

// 1 inside a rectangle, which has its least x and y and then its greatest; else 0.
float UnityGet2DClipping(float2 position, float4 rectangle) {
    return all(position >= rectangle.xy && position <= rectangle.zw);
}

fixed4 UnityGetUIDiffuseColor(float2 uv, sampler2D colors, sampler2D alphas, fixed4 added) {
    return fixed4(tex2D(colors, uv).rgb, tex2D(alphas, uv).r) + added;
}

half3 UIGammaToLinear(half3 encoded) {
    return encoded > 0.04045 ? pow((encoded + 0.055) / 1.055, 2.4) : encoded / 12.92;
}

#endif
