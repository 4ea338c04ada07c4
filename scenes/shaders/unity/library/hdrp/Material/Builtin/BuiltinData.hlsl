// How HDRP stores a motion vector. An x above 1 marks a pixel that has none.
#ifndef UNITY_BUILTIN_DATA_INCLUDED
#define UNITY_BUILTIN_DATA_INCLUDED

void EncodeMotionVector(float2 motion, out float4 texel) { texel = float4(motion, 0.0, 0.0); }
bool PixelSetAsNoMotionVectors(float4 texel) { return texel.x > 1.0; }
void DecodeMotionVector(float4 texel, out float2 motion) {
    motion = PixelSetAsNoMotionVectors(texel) ? float2(0, 0) : texel.xy;
}

#endif
