// Colour spaces, and simple tone curves.
#ifndef UNITY_COLOR_INCLUDED
#define UNITY_COLOR_INCLUDED

#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/Common.hlsl"

// Declares a curve for one, two, three and four channels. The fourth is alpha, which stays as it is.
#define TESSERA_CURVE(name, formula) \
    float name(float c) { return formula; } \
    float2 name(float2 c) { return formula; } \
    float3 name(float3 c) { return formula; } \
    float4 name(float4 c) { return float4(name(c.rgb), c.a); }

TESSERA_CURVE(SRGBToLinear, c > 0.04045 ? pow(abs(c + 0.055) / 1.055, 2.4) : c / 12.92)
TESSERA_CURVE(LinearToSRGB, c > 0.0031308 ? 1.055 * pow(abs(c), 1.0 / 2.4) - 0.055 : c * 12.92)
TESSERA_CURVE(FastSRGBToLinear, ((0.305306011 * c + 0.682171111) * c + 0.012522878) * c)
TESSERA_CURVE(FastLinearToSRGB, saturate(1.055 * pow(abs(c), 1.0 / 2.4) - 0.055))
TESSERA_CURVE(Gamma20ToLinear, c * c)
TESSERA_CURVE(LinearToGamma20, sqrt(c))
TESSERA_CURVE(Gamma22ToLinear, pow(abs(c), 2.2))
TESSERA_CURVE(LinearToGamma22, pow(abs(c), 1.0 / 2.2))

float Luminance(float3 color) { return dot(color, float3(0.2126729, 0.7151522, 0.0721750)); }
float Luminance(float4 color) { return Luminance(color.rgb); }

// Hue, saturation and value each run from 0 to 1.
float3 RgbToHsv(float3 color) {
    float value = Max3(color.r, color.g, color.b), chroma = value - Min3(color.r, color.g, color.b);
    float3 sixths = (color.gbr - color.brg) / max(chroma, 1e-10) + float3(0, 2, 4);
    float hue = value == color.r ? sixths.r : value == color.g ? sixths.g : sixths.b;
    return float3(frac(hue / 6.0), chroma / max(value, 1e-10), value);
}
float3 HsvToRgb(float3 hsv) {
    float3 pure = saturate(abs(frac(hsv.x + float3(3, 2, 1) / 3.0) * 6.0 - 3.0) - 1.0);
    return lerp(1.0, pure, hsv.y) * hsv.z;
}
float RotateHue(float hue, float low, float high) { return hue < low ? hue + high : hue > high ? hue - high : hue; }

// The two chroma channels are centred on 128 / 255.
float3 RGBToYCoCg(float3 color) {
    return mul(float3x3(0.25, 0.5, 0.25, 0.5, 0.0, -0.5, -0.25, 0.5, -0.25), color) + float3(0, 128, 128) / 255.0;
}
float3 YCoCgToRGB(float3 color) {
    return mul(float3x3(1, 1, -1, 1, 0, 1, 1, -1, -1), color - float3(0, 128, 128) / 255.0);
}

// A curve that can be undone, for filtering bright colours.
float3 FastTonemap(float3 color) { return color / (1.0 + Max3(color.r, color.g, color.b)); }
float3 FastTonemapInvert(float3 color) { return color / (1.0 - Max3(color.r, color.g, color.b)); }
float4 FastTonemap(float4 color) { return float4(FastTonemap(color.rgb), color.a); }
float4 FastTonemapInvert(float4 color) { return float4(FastTonemapInvert(color.rgb), color.a); }

#endif
