#version 430
layout(triangles, equal_spacing) in;
in vec3 control_point[];
out vec3 ground;

void main() { ground = mat3(control_point[0], control_point[1], control_point[2]) * gl_TessCoord; }
