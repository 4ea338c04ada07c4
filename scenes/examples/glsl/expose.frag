#version 430
// What the eye is used to becomes middle grey.
in vec2 uv;
out vec4 color;

uniform sampler2D main_tex;
layout(std430) readonly buffer Eye { float adapted_stops; };

void main() { color = vec4(texture(main_tex, uv).rgb * 0.18 * exp2(-adapted_stops), 1); }
