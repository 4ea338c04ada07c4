// Part of UnityCG.cginc: colour spaces, luminance, and the encodings of bright colours.

#ifdef UNITY_COLORSPACE_GAMMA
#define unity_ColorSpaceGrey fixed4(0.5, 0.5, 0.5, 0.5)
#define unity_ColorSpaceDouble fixed4(2.0, 2.0, 2.0, 2.0)
#define unity_ColorSpaceDielectricSpec half4(0.2209163, 0.2209163, 0.2209163, 0.7790837)
#define unity_ColorSpaceLuminance half4(0.22, 0.707, 0.071, 0.0)
bool IsGammaSpace() { return true; }
#else
#define unity_ColorSpaceGrey fixed4(0.2140411, 0.2140411, 0.2140411, 0.5)
#define unity_ColorSpaceDouble fixed4(4.5947938, 4.5947938, 4.5947938, 2.0)
#define unity_ColorSpaceDielectricSpec half4(0.04, 0.04, 0.04, 0.96)
// These are Unity's weights in linear space, though they do not sum to 1.
#define unity_ColorSpaceLuminance half4(0.0396819, 0.4580218, 0.0060965, 1.0)
bool IsGammaSpace() { return false; }
#endif

half Luminance(half3 color) { return dot(color, unity_ColorSpaceLuminance.rgb); }
half LinearRgbToLuminance(half3 color) { return dot(color, half3(0.2126729, 0.7151522, 0.0721750)); }

// The sRGB curve up to 1, and a power of 2.2 above.
float GammaToLinearSpaceExact(float encoded) {
    if (encoded >= 1.0) return pow(encoded, 2.2);
    return encoded > 0.04045 ? pow((encoded + 0.055) / 1.055, 2.4) : encoded / 12.92;
}
float LinearToGammaSpaceExact(float light) {
    if (light >= 1.0) return pow(light, 1.0 / 2.2);
    return light > 0.0031308 ? 1.055 * pow(light, 1.0 / 2.4) - 0.055 : max(light, 0.0) * 12.92;
}

// Ian Taylor's approximations of that curve.
half3 GammaToLinearSpace(half3 encoded) {
    return ((0.305306011 * encoded + 0.682171111) * encoded + 0.012522878) * encoded;
}
half3 LinearToGammaSpace(half3 light) { return max(1.055 * pow(max(light, 0.0), 1.0 / 2.4) - 0.055, 0.0); }

// `decoding` is a texture's _HDR vector: a factor, an exponent for alpha, and in w whether alpha counts at all.
half3 DecodeHDR(half4 texel, half4 decoding) {
    half scale = lerp(1.0, texel.a, decoding.w);
#ifndef UNITY_COLORSPACE_GAMMA
    scale = pow(scale, decoding.y);
#endif
    return texel.rgb * (decoding.x * scale);
}

half4 UnityEncodeRGBM(half3 color, float range) {
    half3 scaled = color / range;
    half multiplier = ceil(255.0 * max(max(scaled.r, scaled.g), max(scaled.b, 0.02))) / 255.0;
    return half4(scaled / multiplier, multiplier);
}

// A lightmap that a scene gives holds plain light.
half3 DecodeLightmap(fixed4 texel) { return texel.rgb; }
half3 DecodeLightmap(fixed4 texel, half4 decoding) { return DecodeHDR(texel, decoding); }
half3 DecodeRealtimeLightmap(fixed4 texel) { return texel.rgb; }

#define UNITY_OPAQUE_ALPHA(alpha) alpha = 1.0
