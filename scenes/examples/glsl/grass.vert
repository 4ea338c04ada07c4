#version 430
// The later stages work in the world, so this one only puts the mesh there.
in vec3 position;
out vec3 corner;

uniform mat4 object_to_world;

void main() { corner = (object_to_world * vec4(position, 1)).xyz; }
