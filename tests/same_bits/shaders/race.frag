#version 450
// Each pixel shows when its turn came.
layout(std430) buffer Counts { uint tickets; };
out vec4 color;

void main() { color = vec4(atomicAdd(tickets, 1u)); }
