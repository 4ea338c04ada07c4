// What a surface shows without any light source.
uniform vec3 ambient;

#ifdef REFLECTS_ENVIRONMENT
#include "harmonics.glsl"
uniform samplerCube environment_map;
layout(std140) uniform environment_harmonics_buffer { vec4 environment_harmonics[9]; };

vec3 from_environment(Surface s, vec3 to_eye) {
    float basis[9] = harmonics_at(s.normal);
    vec3 matte = vec3(0);
    for (int k = 0; k < 9; ++k) matte += environment_harmonics[k].rgb * basis[k];
    vec3 glossy = textureLod(environment_map, reflect(-to_eye, s.normal), 4.0 * s.finish).rgb;

    float smoothness = 1.0 - s.finish, n_v = abs(dot(s.normal, to_eye));
    float rim = 1.04 * (min(smoothness * smoothness, exp2(-9.28 * n_v)) * smoothness + 0.0425 - 0.0275 * s.finish);
    vec3 reflectance = s.specular * (1.04 - 0.572 * s.finish - rim) + rim - 0.04 + 0.022 * s.finish;
    return mix(max(matte, 0.0) * s.albedo, glossy, reflectance);
}

vec3 glow(Surface s, vec3 to_eye) {
    vec3 reflected = ambient * mix(s.albedo, vec3(1), s.specular);
    if (environment_harmonics_bytes > 0) reflected += from_environment(s, to_eye);
    return s.emission + reflected * s.occlusion;
}
#else
vec3 glow(Surface s, vec3 to_eye) { return s.emission + ambient * s.albedo * s.occlusion; }
#endif
