#define LIT_BY_ENVIRONMENT
#include "surface.glsl"

#ifdef FRAGMENT
#include "blinn_phong_material.glsl"
uniform sampler2D specular_map, alpha_map;

Surface surface() {
    Surface s = plain_surface();
    s.specular *= sample_specular_map(uv).rgb;
    if (halo) s.alpha = mix(1.0, s.alpha, abs(dot(seen_normal(), towards_eye(position))));
    s.alpha *= sample_alpha_map(uv).r;
    if (lit) return s;
    return Surface(vec3(0), s.alpha, seen_normal(), vec3(0), 0.4, s.albedo + s.emission, 1.0);
}

#include "surface_passes.glsl"
#endif
