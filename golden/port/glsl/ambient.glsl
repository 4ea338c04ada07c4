// What a surface shows without any light source.
uniform vec3 ambient;

#ifdef LIT_BY_ENVIRONMENT
#include "environment_light.glsl"

vec3 from_environment(Surface s, vec3 v) {
    vec3 color = matte_environment(s.normal) * s.albedo;
    float discs = disc_share(s.finish);
    if (model == model_metallic_roughness) {
        Lobe lobe = lobe_of(dot(s.normal, v), s.finish);
        color *= (1.0 - dielectric_reflectance) * (1.0 - lobe.matte_grazing);
        color += glossy_environment(round_facets(s.normal, s.finish), v, lobe, s.specular, vec3(1), discs);
    }
    for (int i = 0; i < source_count; ++i) {
        Source source = environment_sources[i];
        if (source.taken <= 0.0) continue;
        color += source.color * (model == model_blinn_phong ? blinn_phong(s, source.direction, v)
                                                            : metallic_roughness_of_disc(s, source.direction, v, source.radius, discs));
    }
    return color;
}
#endif

vec3 glow(Surface s, vec3 to_eye) {
    vec3 reflected = ambient * (model == model_blinn_phong ? s.albedo : s.albedo * (1.0 - dielectric_reflectance) + s.specular);
#ifdef LIT_BY_ENVIRONMENT
    if (has_environment()) reflected += from_environment(s, to_eye);
#endif
    return s.emission + reflected * s.occlusion;
}
