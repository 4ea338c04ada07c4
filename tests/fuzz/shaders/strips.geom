#version 450
layout(triangles, invocations = 2) in;
layout(triangle_strip, max_vertices = 5) out;
layout(location = 0) in vec2 given[];
layout(location = 0) out vec2 shade;

void main() {
    for (int i = 0; i < 4 + 2 * gl_InvocationID; ++i) {
        gl_Position = gl_in[i % 3].gl_Position;
        gl_CullDistance[0] = given[i % 3].x;
        gl_Layer = gl_PrimitiveIDIn;
        shade = given[i / 2];
        EmitVertex();
        if (i == 2) EndPrimitive();
    }
}
