// URP's own DepthOnly pass, which other shaders borrow: DepthOnlyVertex and DepthOnlyFragment.
#ifndef UNIVERSAL_DEPTH_ONLY_PASS_INCLUDED
#define UNIVERSAL_DEPTH_ONLY_PASS_INCLUDED

#define TESSERA_DEPTH_ONLY
#include "Packages/com.unity.render-pipelines.universal/Shaders/ShapePass.hlsl"

Varyings DepthOnlyVertex(Attributes vertex) { return tessera_PlaceShape(vertex); }

half4 DepthOnlyFragment(Varyings pixel) : SV_Target {
    tessera_CutHoles(pixel);
    return pixel.positionCS.z;
}

#endif
