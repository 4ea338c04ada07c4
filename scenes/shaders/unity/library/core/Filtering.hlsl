// Filters that a sampler lacks.
#ifndef UNITY_FILTERING_INCLUDED
#define UNITY_FILTERING_INCLUDED

#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/Common.hlsl"

// A cubic B-spline from four bilinear taps. `size` is the width, the height and their inverses.
float4 SampleTexture2DBicubic(TEXTURE2D_PARAM(picture, state), float2 uv, float4 size, float2 greatestUV, uint eye) {
    float2 place = uv * size.xy - 0.5, cell = floor(place), t = place - cell, s = 1.0 - t;
    float2 first = s * s * s / 6.0, last = t * t * t / 6.0;
    float2 second = 2.0 / 3.0 - t * t + 3.0 * last, before = first + second;
    float2 low = min((cell - 0.5 + second / before) * size.zw, greatestUV);
    float2 high = min((cell + 1.5 + last / (1.0 - before)) * size.zw, greatestUV);
    float4 lower = lerp(picture.SampleLevel(state, float2(high.x, low.y), 0), picture.SampleLevel(state, low, 0),
                        before.x);
    float4 upper = lerp(picture.SampleLevel(state, high, 0), picture.SampleLevel(state, float2(low.x, high.y), 0),
                        before.x);
    return lerp(upper, lower, before.y);
}

#endif
