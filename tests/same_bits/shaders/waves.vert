#version 330
in vec3 position, normal;
in vec2 uv;
out vec2 place;
out vec3 facing;
flat out int corner;

uniform mat4 object_to_clip;
uniform mat3 normal_to_view;
uniform float time;

void main() {
    vec3 moved = position;
    for (int wave = 1; wave <= 1 + gl_VertexID % 3; ++wave) moved += normal * sin(9.0 * wave * position.y + time) / (30.0 * wave);
    place = uv * 3.0;
    facing = normal_to_view * normal;
    corner = gl_VertexID;
    gl_Position = object_to_clip * vec4(moved, 1);
}
