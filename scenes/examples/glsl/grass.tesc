#version 430
// Cuts each triangle of the mesh into one small triangle for each blade: fewer of them far from the camera.
layout(vertices = 3) out;
in vec3 corner[];
out vec3 control_point[];

uniform vec3 camera_position;  // The camera's in a shadow map too, so both get the same blades.
uniform float blades_per_metre;

// It depends on nothing but the edge's ends, so the triangles on both sides agree.
float level_of(vec3 a, vec3 b) {
    return distance(a, b) * blades_per_metre * min(1.0, 5.0 / distance((a + b) / 2.0, camera_position));
}

void main() {
    control_point[gl_InvocationID] = corner[gl_InvocationID];
    vec3 levels = vec3(level_of(corner[1], corner[2]), level_of(corner[2], corner[0]), level_of(corner[0], corner[1]));
    gl_TessLevelOuter[0] = levels.x;
    gl_TessLevelOuter[1] = levels.y;
    gl_TessLevelOuter[2] = levels.z;
    gl_TessLevelInner[0] = (levels.x + levels.y + levels.z) / 3.0;
}
