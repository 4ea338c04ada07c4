#version 430
layout(triangles, SPACING, point_mode) in;
in vec2 point[]; out vec3 shade;
void main() {
    vec3 t = gl_TessCoord;
    gl_Position = vec4(point[0] * t.x + point[1] * t.y + point[2] * t.z, 0, 1);
    shade = 0.2 + 1.6 * abs(fract(t.x * vec3(5.3, 2.1, 0.7) + t.y * vec3(1.7, -4.9, 3.1)) - 0.5);
}
