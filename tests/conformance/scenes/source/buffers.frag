#version 450
#extension GL_EXT_scalar_block_layout : require
struct Dot { vec3 color; vec2 place; int ring; };
layout(scalar, set = 0, binding = 0) readonly buffer Dots { int count; Dot dots[]; };
layout(scalar, set = 0, binding = 1) uniform Totals { uint sums[4]; };
layout(set = 0, binding = 2) uniform texture2D map;
layout(set = 0, binding = 3) uniform sampler blocky;
layout(set = 0, binding = 4) uniform sampler own;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(texture(sampler2D(map, blocky), uv).r, texture(sampler2D(map, own), uv).g, 0, 2) * 0.5;
    for (int i = 0; i < count; ++i) {
        Dot dot = dots[i];
        vec2 away = abs(uv - dot.place);
        if (max(away.x, away.y) < 0.031) color.rgb = dot.color * float(sums[dot.ring]) / 700.0;
    }
}
