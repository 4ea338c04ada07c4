// The two ways of reading a neighbour that HDRP's post-processing kernels take from this file. The filter itself is
// not here: that is the feature `fxaa`.
#ifndef UNITY_FXAA_INCLUDED
#define UNITY_FXAA_INCLUDED

#include "Packages/com.unity.render-pipelines.core/ShaderLibrary/Color.hlsl"

float3 Load(TEXTURE2D_X(picture), int2 pixel, int right, int up) {
    return LOAD_TEXTURE2D(picture, min(pixel + int2(right, up), (int2)_ScreenSize.xy - 1)).rgb;
}
float3 Fetch(TEXTURE2D_X_PARAM(picture, state), float2 uv, float2 offset) {
    return picture.SampleLevel(state, uv + offset, 0).rgb;
}

#endif
