#define UNLIT
#include "surface.glsl"

#ifdef FRAGMENT
uniform vec4 color;
uniform sampler2D main_tex;

Surface surface() {
    vec4 base = sample_main_tex(second_uv ? uv2 : uv) * color * vertex_color;
    return Surface(base.rgb, base.a, seen_normal(), vec3(0), 0.0, vec3(0), 1.0);
}

#include "surface_passes.glsl"
#endif
