#version 430
float dice(int a, int b) { uint h = uint(a) * 0x9e3779b1u ^ uint(b) * 0x85ebca77u; h = (h ^ h >> 15) * 0x2c1b3c6du; h = (h ^ h >> 12) * 0x297a2d39u; return float(h >> 20) / 4096.0; }
vec3 dice3(int a, int b) { return vec3(dice(a, b), dice(a, b + 1), dice(a, b + 2)); }
out vec2 corner;
void main() {
    int cell = gl_VertexID / 4 + 12 * THIRD;
    vec2 square = vec2(gl_VertexID & 1, gl_VertexID >> 1 & 1);
    corner = (vec2(cell % 6, cell / 6) + 0.02 + 0.86 * square + 0.1 * dice3(gl_VertexID, THIRD).xy) / 3.0 - 1.0;
}
