// There is no screen-space occlusion, so only a material's own counts.
#ifndef AMBIENT_OCCLUSION_INCLUDED
#define AMBIENT_OCCLUSION_INCLUDED

#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/SurfaceData.hlsl"

struct AmbientOcclusionFactor {
    half indirectAmbientOcclusion;
    half directAmbientOcclusion;
};

AmbientOcclusionFactor CreateAmbientOcclusionFactor(float2 screenUV, half occlusion) {
    AmbientOcclusionFactor factor = {occlusion, 1.0};
    return factor;
}
AmbientOcclusionFactor CreateAmbientOcclusionFactor(InputData pixel, SurfaceData surface) {
    return CreateAmbientOcclusionFactor(pixel.normalizedScreenSpaceUV, surface.occlusion);
}
AmbientOcclusionFactor GetScreenSpaceAmbientOcclusion(float2 screenUV) {
    return CreateAmbientOcclusionFactor(screenUV, 1.0);
}
half SampleAmbientOcclusion(float2 screenUV) { return 1.0; }

#endif
