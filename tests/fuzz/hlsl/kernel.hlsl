#define TWICE(x) ((x) + (x))
struct Item { float3 at; int2x2 m; bool on; float size() { return length(at); } };
cbuffer Settings : register(b1) { row_major float2x3 turn; uint count : packoffset(c3.y); half gains[2] = {1, 2}; };
RWStructuredBuffer<Item> items;
AppendStructuredBuffer<float2> found;
RWByteAddressBuffer bytes;
RWTexture2D<uint> marks[2];
groupshared uint sum;
static const int steps[] = {1, 2, 1 << 2};
void nudge(inout float2 v, out int n, float by = 0.5) { v.yx += by; n = v.x; }
[numthreads(2, 2, 1)]
void compute(uint3 id : SV_DispatchThreadID) {
    Item item = items[id.x];
    for (int i = 0; i < count; ++i) {
        switch (steps[i]) { case 1: continue; case 2: nudge(item.at.xz, item.m._12); break; default: return; }
    }
    InterlockedAdd(sum, TWICE(id.y));
    GroupMemoryBarrierWithGroupSync();
    if (item.on) found.Append(mul(turn, item.at) * gains[id.y] / item.size());
    bytes.Store2(4 * i, asuint(frac(item.at.xy)));
    InterlockedMax(marks[id.y][id.xy], sum);
    items[id.y] = id.x ? item : (Item)0;
}
