// URP's own DepthNormals pass, which other shaders borrow: DepthNormalsVertex and DepthNormalsFragment.
#ifndef UNIVERSAL_DEPTH_NORMALS_PASS_INCLUDED
#define UNIVERSAL_DEPTH_NORMALS_PASS_INCLUDED

#include "Packages/com.unity.render-pipelines.universal/Shaders/ShapePass.hlsl"

Varyings DepthNormalsVertex(Attributes vertex) { return tessera_PlaceShape(vertex); }

half4 DepthNormalsFragment(Varyings pixel) : SV_Target {
    tessera_CutHoles(pixel);
    return half4(NormalizeNormalPerPixel(pixel.normalWS), 0.0);
}

#endif
