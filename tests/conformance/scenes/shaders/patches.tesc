#version 430
float dice(int a, int b) { uint h = uint(a) * 0x9e3779b1u ^ uint(b) * 0x85ebca77u; h = (h ^ h >> 15) * 0x2c1b3c6du; h = (h ^ h >> 12) * 0x297a2d39u; return float(h >> 20) / 4096.0; }
vec3 dice3(int a, int b) { return vec3(dice(a, b), dice(a, b + 1), dice(a, b + 2)); }
layout(vertices = 4) out;
in vec2 corner[]; out vec2 point[];
void main() {
    point[gl_InvocationID] = corner[gl_InvocationID];
    int seed = gl_PrimitiveID + 12 * THIRD;
    float most = gl_PrimitiveID % 4 == 0 ? 2.0 : 13.0;
    // Mesa 22 loses levels that are set by a variable index.
    gl_TessLevelOuter[0] = 0.25 + most * dice(seed, 10);
    gl_TessLevelOuter[1] = 0.25 + most * dice(seed, 11);
    gl_TessLevelOuter[2] = 0.25 + most * dice(seed, 12);
    gl_TessLevelOuter[3] = 0.25 + most * dice(seed, 13);
    gl_TessLevelInner[0] = most * dice(seed, 20);
    gl_TessLevelInner[1] = most * dice(seed, 21);
}
