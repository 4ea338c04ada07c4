// Two materials that share a vertex and a pixel stage. Between those, one grows a spike on each triangle with a geometry
// stage, and the other tessellates a quad into ripples.

// The frame fills these, since they have the names of its values.
float4x4 object_to_world, view_projection;
float3 camera_position;

cbuffer Material {
    float3 low_color, high_color;
    float height = 0.2;
};

struct Corner {
    float3 world : WORLD;
};

struct Surface {
    float4 position : SV_Position;
    float3 world : WORLD;
    half rise : RISE;
};

Corner vertex(float4 position : POSITION) {
    Corner corner = {mul(object_to_world, position).xyz};
    return corner;
}

Surface surface_at(float3 world, half rise) {
    Surface surface = {mul(view_projection, float4(world, 1)), world, rise};
    return surface;
}

[maxvertexcount(9)]
void geometry(triangle Corner corners[3], inout TriangleStream<Surface> stream) {
    const float3 a = corners[0].world, b = corners[1].world, c = corners[2].world;
    const float3 tip = (a + b + c) / 3 + height * normalize(cross(b - a, c - a));
    for (int side = 0; side < 3; ++side) {
        stream.Append(surface_at(corners[side].world, 0));
        stream.Append(surface_at(corners[(side + 1) % 3].world, 0));
        stream.Append(surface_at(tip, 1));
        stream.RestartStrip();
    }
}

struct Factors {
    float edges[3] : SV_TessFactor;
    float inside : SV_InsideTessFactor;
};

Factors factors() { return (Factors)63; }

[domain("tri")]
[partitioning("integer")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(3)]
[patchconstantfunc("factors")]
Corner hull(InputPatch<Corner, 3> patch, uint index : SV_OutputControlPointID) { return patch[index]; }

[domain("tri")]
Surface domain(Factors unused, OutputPatch<Corner, 3> patch, float3 weights : SV_DomainLocation) {
    const float3 world = mul(weights, float3x3(patch[0].world, patch[1].world, patch[2].world));
    const float radius = length(world.xz);
    const half rise = (0.5 + 0.5 * cos(7 * radius)) * exp(-0.3 * radius);
    return surface_at(world + float3(0, height * rise, 0), rise);
}

float4 pixel(Surface surface) : SV_Target {
    const float3 to_light = normalize(float3(-1, 2, 1.5)), to_eye = normalize(camera_position - surface.world);
    const float3 normal = normalize(cross(ddy(surface.world), ddx(surface.world)));
    const float4 light = lit(dot(normal, to_light), dot(normal, normalize(to_light + to_eye)), 40);
    return float4(lerp(low_color, high_color, surface.rise) * (0.15 + 0.85 * light.y) + 0.2 * light.z, 1);
}
