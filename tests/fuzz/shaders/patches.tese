#version 450
layout(triangles, fractional_odd_spacing, cw) in;
layout(location = 0) in vec2 point[];
layout(location = 0) out vec2 shade;

void main() {
    shade = point[gl_PrimitiveID + 1] * gl_TessLevelInner[0] + gl_TessCoord.xy;
    gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
    gl_ClipDistance[0] = gl_TessCoord.z - 0.1;
}
