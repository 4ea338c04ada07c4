// Part of Common.hlsl: depth, places on the screen, and shapes that cover it.
// "NDC" here means the screen's uv, from 0 to 1.

// `decoding` is _ZBufferParams. These three hold for a perspective camera alone.
float Linear01Depth(float depth, float4 decoding) { return 1.0 / (depth * decoding.x + decoding.y); }
float LinearEyeDepth(float depth, float4 decoding) { return 1.0 / (depth * decoding.z + decoding.w); }
float Linear01DepthFromNear(float depth, float4 decoding) {
    float atNear = Linear01Depth(1.0 - UNITY_RAW_FAR_CLIP_VALUE, decoding);
    return (Linear01Depth(depth, decoding) - atNear) / (1.0 - atNear);
}
float LinearEyeDepth(float3 positionWS, float4x4 view) { return abs(mul(view, float4(positionWS, 1.0)).z); }

// Clip y and the screen's v run opposite ways where the projection is flipped.
#if UNITY_UV_STARTS_AT_TOP
#define TESSERA_CLIP_TO_UV float2(0.5, -0.5)
#else
#define TESSERA_CLIP_TO_UV float2(0.5, 0.5)
#endif

float4 ComputeClipSpacePosition(float2 positionNDC, float depth) {
    return float4((positionNDC - 0.5) / TESSERA_CLIP_TO_UV, depth, 1.0);
}
float4 ComputeClipSpacePosition(float3 position, float4x4 toClip) { return mul(toClip, float4(position, 1.0)); }

float3 ComputeNormalizedDeviceCoordinatesWithZ(float3 position, float4x4 toClip = k_identity4x4) {
    float4 projected = ComputeClipSpacePosition(position, toClip);
    return float3(projected.xy / projected.w * TESSERA_CLIP_TO_UV + 0.5, projected.z / projected.w);
}
float2 ComputeNormalizedDeviceCoordinates(float3 position, float4x4 toClip = k_identity4x4) {
    return ComputeNormalizedDeviceCoordinatesWithZ(position, toClip).xy;
}

// The depth is clip z over w, so on OpenGL a value of the depth texture must first be spread over -1..1.
float3 ComputeWorldSpacePosition(float4 positionCS, float4x4 fromClip) {
    float4 position = mul(fromClip, positionCS);
    return position.xyz / position.w;
}
float3 ComputeWorldSpacePosition(float2 positionNDC, float depth, float4x4 fromClip) {
    return ComputeWorldSpacePosition(ComputeClipSpacePosition(positionNDC, depth), fromClip);
}
// With +z ahead.
float3 ComputeViewSpacePosition(float2 positionNDC, float depth, float4x4 fromClip) {
    return ComputeWorldSpacePosition(positionNDC, depth, fromClip) * float3(1, 1, -1);
}

struct PositionInputs {
    float3 positionWS;
    float2 positionNDC;
    uint2 positionSS;
    uint2 tileCoord;
    float deviceDepth;
    float linearDepth;
};

// A kernel passes whole numbers, and a fragment shader a pixel's middle.
PositionInputs GetPositionInput(float2 positionSS, float2 inverseScreenSize) {
    PositionInputs place = (PositionInputs)0;
    place.positionSS = (uint2)positionSS;
#ifdef SHADER_STAGE_COMPUTE
    positionSS += 0.5;
#endif
    place.positionNDC = positionSS * inverseScreenSize;
    return place;
}
PositionInputs GetPositionInput(float2 positionSS, float2 inverseScreenSize, float depth, float eyeDepth,
                                float3 positionWS) {
    PositionInputs place = GetPositionInput(positionSS, inverseScreenSize);
    place.positionWS = positionWS;
    place.deviceDepth = depth;
    place.linearDepth = eyeDepth;
    return place;
}
PositionInputs GetPositionInput(float2 positionSS, float2 inverseScreenSize, float depth, float4x4 fromClip,
                                float4x4 view) {
    float3 positionWS = ComputeWorldSpacePosition(GetPositionInput(positionSS, inverseScreenSize).positionNDC, depth,
                                                  fromClip);
    return GetPositionInput(positionSS, inverseScreenSize, depth, LinearEyeDepth(positionWS, view), positionWS);
}

// One triangle that covers the screen, from the vertex numbers 0 to 2.
float4 GetFullScreenTriangleVertexPosition(uint vertex, float z = UNITY_NEAR_CLIP_VALUE) {
    return float4(vertex == 1 ? 3.0 : -1.0, vertex == 2 ? 3.0 : -1.0, z, 1.0);
}
float2 GetFullScreenTriangleTexCoord(uint vertex) {
    return GetFullScreenTriangleVertexPosition(vertex).xy * TESSERA_CLIP_TO_UV + 0.5;
}

// The corners (0, 1), (0, 0), (1, 0) and (1, 1) of a square.
float4 GetQuadVertexPosition(uint vertex, float z = UNITY_NEAR_CLIP_VALUE) {
    return float4(vertex >= 2, vertex == 0 || vertex == 3, z, 1.0);
}
float2 GetQuadTexCoord(uint vertex) {
    float2 corner = GetQuadVertexPosition(vertex).xy;
#if UNITY_UV_STARTS_AT_TOP
    return corner;
#else
    return float2(corner.x, 1.0 - corner.y);
#endif
}
