// Normals and other numbers in few bits.
#ifndef UNITY_PACKING_INCLUDED
#define UNITY_PACKING_INCLUDED

// Normal maps store x and y. Of red and alpha one holds x and the other 1, so their product serves both layouts.
// The scale applies after z is found.
float3 UnpackNormalAG(float4 texel, float scale = 1.0) {
    float2 lean = texel.ag * 2.0 - 1.0;
    return float3(lean * scale, max(sqrt(1.0 - saturate(dot(lean, lean))), 1e-16));
}
float3 UnpackNormalmapRGorAG(float4 texel, float scale = 1.0) {
    return UnpackNormalAG(float4(texel.rgb, texel.a * texel.r), scale);
}
float3 UnpackNormalScale(float4 texel, float scale) { return UnpackNormalmapRGorAG(texel, scale); }
float3 UnpackNormal(float4 texel) { return UnpackNormalmapRGorAG(texel); }
float3 UnpackNormalRGB(float4 texel, float scale = 1.0) { return (texel.rgb * 2.0 - 1.0) * float3(scale, scale, 1.0); }
float3 UnpackNormalRGBNoScale(float4 texel) { return UnpackNormalRGB(texel); }

// A unit vector as a point of an octahedron, whose lower half is folded out to the corners of the square -1..1.
float2 tessera_FoldOctahedron(float2 at) { return (1.0 - abs(at.yx)) * (at >= 0.0 ? 1.0 : -1.0); }
float2 PackNormalOctQuadEncode(float3 normal) {
    float2 at = normal.xy / max(dot(abs(normal), 1.0), 1e-6);
    return normal.z < 0.0 ? tessera_FoldOctahedron(at) : at;
}
float3 UnpackNormalOctQuadEncode(float2 at) {
    float z = 1.0 - abs(at.x) - abs(at.y);
    return normalize(float3(z < 0.0 ? tessera_FoldOctahedron(at) : at, z));
}

// Two numbers of 12 bits in three bytes: their low bytes, and then their high halves together.
float3 PackFloat2To888(float2 pair) {
    uint2 bits = (uint2)(pair * 4095.5);
    return float3(bits & 255, bits.x >> 8 | bits.y >> 8 << 4) / 255.0;
}
float2 Unpack888ToFloat2(float3 bytes) {
    uint3 bits = (uint3)(bytes * 255.5);
    return (bits.xy | uint2(bits.z & 15, bits.z >> 4) << 8) / 4095.0;
}

float PackInt(uint value, uint bitCount) { return saturate(value / float((1u << bitCount) - 1u)); }
uint UnpackInt(float stored, uint bitCount) { return (uint)(stored * ((1u << bitCount) - 1u) + 0.5); }
float PackByte(uint value) { return PackInt(value, 8); }
uint UnpackByte(float stored) { return UnpackInt(stored, 8); }

#endif
