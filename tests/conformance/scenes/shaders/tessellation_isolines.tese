#version 430
layout(isolines, SPACING) in;
in vec2 point[]; out vec3 shade;
void main() {
    vec3 t = gl_TessCoord;
    gl_Position = vec4(mix(mix(point[0], point[1], t.x), mix(point[2], point[3], t.x), t.y) + vec2(0, 0.2 * t.x * (1.0 - t.x)), 0, 1);
    shade = 0.2 + 1.6 * abs(fract(t.x * vec3(5.3, 2.1, 0.7) + t.y * vec3(1.7, -4.9, 3.1)) - 0.5);
}
