// Buffers as HLSL packs them, and a pixel stage that takes less than the vertex stage gives.
struct Box { float3 color; float2 place; float size; };

RWStructuredBuffer<Box> made;
StructuredBuffer<Box> boxes;
Texture2D map;
SamplerState blocky;

cbuffer Settings {
    float spread;
    float3 tint;
    float sizes[2];
    float2 shift;
    row_major float2x2 turn;
    bool dims;
};

[numthreads(8, 1, 1)]
void make(uint3 id : SV_DispatchThreadID) {
    Box box;
    box.place = mul(turn, float2(id.x % 4, id.x / 4) - 1.5) * spread + shift;
    box.color = tint * float3(frac(box.place), 1);
    box.size = sizes[id.x % 2];
    made[id.x] = box;
}

struct Corner { float4 clip : SV_Position; float4 uv : TEXCOORD0; float3 color : COLOR; };

Corner place(uint vertex : SV_VertexID, uint instance : SV_InstanceID) {
    Box box = boxes[instance];
    float2 corner = float2(vertex & 1, vertex >> 1);
    Corner result;
    result.clip = float4(box.place + (corner - 0.5) * box.size, 0.5, 1);
    result.uv = float4(corner, 0, 0);
    result.color = box.color;
    return result;
}

float4 shade(float4 pixel : SV_Position, float3 color : COLOR, float2 uv : TEXCOORD0) : SV_Target {
    color += map.Sample(blocky, uv * 0.83).rgb * 0.4;
    return float4(dims ? color * (pixel.y / 256 + 0.5) : color, 1);
}
