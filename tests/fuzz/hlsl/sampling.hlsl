typedef struct { float4 at : POSITION; centroid half2 uv[2] : TEXCOORD0; nointerpolation uint id : ID; } Varyings;
float4x4 place;
sampler2D old;
Texture2DArray<float3> layers;
TextureCube sky;
SamplerState linear_clamp;
SamplerComparisonState shadow;
Varyings vertex(float4 at : POSITION, uint id : SV_VertexID) {
    Varyings o = {mul(place, at), tex2Dlod(old, at), id};
    return o;
}
float3 layer(Texture2DArray<float3> map, float3 at) { return map.SampleGrad(linear_clamp, at, ddx(at.xy), 0, int2(1, 0)); }
fixed4 pixel(Varyings i, float side : VFACE, out float depth : SV_Depth) : SV_Target {
    float3 size;
    layers.GetDimensions(size.x, size.y, size.z);
    clip(i.uv[1] - 0.5.xx);
    do { depth = sky.SampleCmp(shadow, size, side); if (depth < 0) discard; } while (--i.id);
    return lerp(tex2Dproj(old, i.at), layer(layers, size).xyzz, layers.GatherGreen(linear_clamp, size)) + layers.Load(i.id).r;
}
