#version 430
// Uniforms in every form that OpenGL's GLSL has, and inputs that are linked by name.
in vec3 aPos;
in vec2 aUv;
in vec4 aColor;
in ivec2 cell;
in float unused;

uniform mat3 turn;
uniform vec2 scale = vec2(0.9, 0.8);
uniform float fade[3];
layout(row_major) uniform Placing { bool moves; mat3x2 move; } placing;

out vec2 never_read;
out Surface { vec2 uv; vec4 color; } surface;
flat out int parity;
out float weights[3];

void main() {
    vec2 place = (turn * aPos).xy * scale;
    if (placing.moves) place = placing.move * vec3(place, 1);
    gl_Position = vec4(place, 0, 1);
    never_read = place;
    surface.uv = aUv;
    surface.color = aColor;
    parity = cell.x + cell.y;
    weights = fade;
}
