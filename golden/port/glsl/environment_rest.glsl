// One face of the sky, without its sources.
#include "full_screen.glsl"

#ifdef FRAGMENT
#include "cube_faces.glsl"
#include "source_data.glsl"
uniform float face;
layout(std140) uniform environment_sources_buffer { Source environment_sources[source_count]; };

void main() {
    ivec2 quarter = ivec2(2.0 * screen_uv());
    float taken = environment_sources[4 * int(face) + 2 * quarter.y + quarter.x].taken;
    vec3 color = textureLod(cube, on_cube(int(face), screen_uv()), 0).rgb;
    out_color = vec4(color * (1.0 - taken * prominence(int(face), screen_uv(), color)), 1);
}
#endif
