#version 330 core
// An image effect. With no vertex stage it covers the target, and its one texture is the camera's colour.
in vec2 uv;
out vec4 color;

uniform sampler2D picture;

void main() {
    color = vec4(texture(picture, uv).rgb * (1.0 - 0.85 * smoothstep(0.2, 0.8, distance(uv, vec2(0.5, 0.45)))), 1);
}
