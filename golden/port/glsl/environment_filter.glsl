// One face of the environment, as a rough surface reflects it.
#include "full_screen.glsl"

#ifdef FRAGMENT
#include "cube_faces.glsl"
uniform float face;
// Directions about z, which weighs them, each with a mip level.
layout(std140) uniform taps_buffer { vec4 taps[max(taps_capacity / 16, 1)]; };

void main() {
    vec3 normal = normalize(on_cube(int(face), screen_uv())), right = normalize(vec3(normal.z, 0, -normal.x));
    mat3 to_world = mat3(right, cross(normal, right), normal);
    vec4 sum = vec4(0);
    for (int i = 0; i < taps_bytes / 16; ++i) sum += vec4(textureLod(cube, to_world * taps[i].xyz, taps[i].w).rgb, 1) * taps[i].z;
    out_color = sum / sum.a;
}
#endif
