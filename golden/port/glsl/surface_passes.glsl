// The fragment shader of each of a surface's passes.
uniform float alpha_cutoff;

Surface tested_surface() {
    Surface s = surface();
    if (discards && s.alpha < alpha_cutoff) discard;
    return s;
}

#if defined(PASS_main)
#include "fog.glsl"
out vec4 out_color;

#ifdef UNLIT
vec3 shade(Surface s) { return s.albedo; }
#else
#include "ambient.glsl"
#include "light_sources.glsl"

vec3 shade(Surface s) {
    vec3 to_eye = towards_eye(position), color = glow(s, to_eye);
    for (int i = 0; i < light_count; ++i) {
        vec4 arriving = incidence(lights[i], position, s.normal, own_eye_depth());
        if (arriving.w <= 0.0) continue;
        vec3 reflected = model == model_blinn_phong ? blinn_phong(s, arriving.xyz, to_eye) : metallic_roughness(s, arriving.xyz, to_eye);
        color += reflected * lights[i].color * arriving.w;
    }
    return color;
}
#endif

void main() {
    Surface s = tested_surface();
    out_color = vec4(apply_fog(shade(s), own_eye_depth()), writes_alpha ? s.alpha : 1.0);
}

#elif defined(PASS_gbuffer)
#include "ambient.glsl"
layout(location = 0) out vec4 albedo_and_occlusion;
layout(location = 1) out vec4 specular_and_finish;
layout(location = 2) out vec4 normal_and_model;
layout(location = 3) out vec4 light;

void main() {
    Surface s = tested_surface();
    albedo_and_occlusion = vec4(s.albedo, s.occlusion);
    specular_and_finish = vec4(s.specular, s.finish);
    normal_and_model = vec4(s.normal * 0.5 + 0.5, model / 3.0);
    light = vec4(encode_light(glow(s, towards_eye(position))), 1);
}

#elif defined(PASS_depth_normals)
out vec4 out_normal_and_depth;
void main() { out_normal_and_depth = vec4(mat3(view) * tested_surface().normal, own_eye_depth() / camera_far); }

#elif defined(PASS_shadow_caster)
void main() { tested_surface(); }
#endif
