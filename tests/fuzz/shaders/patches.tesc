#version 450
layout(vertices = 3) out;
layout(location = 0) in vec2 given[];
layout(location = 0) out vec2 point[];
layout(location = 1) patch out float sum;
layout(push_constant) uniform Push { float levels[4]; };

void main() {
    point[gl_InvocationID] = given[gl_InvocationID % gl_PatchVerticesIn];
    gl_out[gl_InvocationID].gl_Position = gl_in[2 - gl_InvocationID].gl_Position;
    gl_TessLevelOuter[gl_InvocationID] = levels[gl_InvocationID] + 2.5;
    barrier();
    sum = point[0].x + point[2].y;
    gl_TessLevelInner[0] = gl_TessLevelOuter[1] + float(gl_PrimitiveID);
}
