#version 330 core
in vec3 aPosition, aNormal;
out vec3 world, normal, local;

uniform mat4 uMvp, uModel;

void main() {
    local = aPosition;
    world = (uModel * vec4(aPosition, 1)).xyz;
    normal = mat3(uModel) * aNormal;
    gl_Position = uMvp * vec4(aPosition, 1);
}
