#version 330 core
in vec4 position;
out vec3 world;

uniform mat4 object_to_clip, object_to_world;

void main() {
    world = (object_to_world * position).xyz;
    gl_Position = object_to_clip * position;
}
