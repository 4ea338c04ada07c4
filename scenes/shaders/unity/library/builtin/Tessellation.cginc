// Tessellation factors for a triangle. x, y and z are for the edges opposite its three corners, and w for the inside.
#ifndef TESSELLATION_CGINC_INCLUDED
#define TESSELLATION_CGINC_INCLUDED

#include "UnityShaderVariables.cginc"

float3 tessera_CornerInWorld(float4 vertex) { return mul(unity_ObjectToWorld, vertex).xyz; }

// `factor` up to the distance `nearest`, falling to a hundredth of that at `farthest`.
float UnityCalcDistanceTessFactor(float4 vertex, float nearest, float farthest, float factor) {
    float away = distance(tessera_CornerInWorld(vertex), _WorldSpaceCameraPos);
    return factor * clamp((farthest - away) / (farthest - nearest), 0.01, 1.0);
}

float4 UnityCalcTriEdgeTessFactors(float3 corners) {
    return float4(0.5 * (corners.yxx + corners.zzy), (corners.x + corners.y + corners.z) / 3.0);
}

float4 UnityDistanceBasedTess(float4 a, float4 b, float4 c, float nearest, float farthest, float factor) {
    return UnityCalcTriEdgeTessFactors(float3(UnityCalcDistanceTessFactor(a, nearest, farthest, factor),
                                              UnityCalcDistanceTessFactor(b, nearest, farthest, factor),
                                              UnityCalcDistanceTessFactor(c, nearest, farthest, factor)));
}

// Cuts an edge in the world into pieces of roughly `pixels` on the screen.
float UnityCalcEdgeTessFactor(float3 from, float3 to, float pixels) {
    float away = distance(0.5 * (from + to), _WorldSpaceCameraPos);
    return max(distance(from, to) * _ScreenParams.y / (pixels * away), 1.0);
}

float4 UnityEdgeLengthBasedTess(float4 a, float4 b, float4 c, float pixels) {
    float3 p = tessera_CornerInWorld(a), q = tessera_CornerInWorld(b), r = tessera_CornerInWorld(c);
    float3 edges = float3(UnityCalcEdgeTessFactor(q, r, pixels), UnityCalcEdgeTessFactor(r, p, pixels),
                          UnityCalcEdgeTessFactor(p, q, pixels));
    return float4(edges, (edges.x + edges.y + edges.z) / 3.0);
}

float UnityDistanceFromPlane(float3 position, float4 plane) { return dot(float4(position, 1.0), plane); }

// Whether the triangle lies more than `margin` outside one of the view's four sides.
bool UnityWorldViewFrustumCull(float3 a, float3 b, float3 c, float margin) {
    bool outside = false;
    for (int side = 0; side < 4; ++side) {
        float4 plane = unity_CameraWorldClipPlanes[side];
        float innermost = max(UnityDistanceFromPlane(a, plane),
                              max(UnityDistanceFromPlane(b, plane), UnityDistanceFromPlane(c, plane)));
        outside = outside || innermost <= -margin;
    }
    return outside;
}

// Factors of 0 drop the triangle.
float4 UnityEdgeLengthBasedTessCull(float4 a, float4 b, float4 c, float pixels, float displacement) {
    bool unseen = UnityWorldViewFrustumCull(tessera_CornerInWorld(a), tessera_CornerInWorld(b),
                                            tessera_CornerInWorld(c), displacement);
    return unseen ? float4(0, 0, 0, 0) : UnityEdgeLengthBasedTess(a, b, c, pixels);
}

#endif
