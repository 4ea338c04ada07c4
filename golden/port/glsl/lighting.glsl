// What a surface reflects of a light of intensity 1.
#include "microfacets.glsl"

const int model_blinn_phong = 0, model_metallic_roughness = 1, model_unlit = 2;

struct Surface {
    vec3 albedo;
    float alpha;
    vec3 normal;
    vec3 specular;
    float finish;  // Blinn-Phong's exponent over 50, or the roughness.
    vec3 emission;
    float occlusion;
};

vec3 blinn_phong(Surface s, vec3 l, vec3 v) {
    float n_l = dot(s.normal, l), highlight = pow(max(dot(s.normal, normalize_or_zero(l + v)), 0.0), 50.0 * s.finish);
    return n_l > 0.0 ? s.albedo * n_l + s.specular * highlight : vec3(0);
}

// glTF's BRDF, times pi and the cosine. The light is a disc of this radius, of whose highlight only a share is shown.
vec3 metallic_roughness_of_disc(Surface s, vec3 l, vec3 v, float radius, float shown) {
    float grazing = grazing_between(l, v);
    vec3 matte = s.albedo * (1.0 - dielectric_reflectance) * (1.0 - grazing);
    vec3 glossy = mix(s.specular, vec3(1), grazing) * ggx_lobe(s.normal, s.finish, l, v, radius);
    return (matte + glossy * shown) * saturate(dot(s.normal, l));
}

vec3 metallic_roughness(Surface s, vec3 l, vec3 v) { return metallic_roughness_of_disc(s, l, v, 0.0, 1.0); }

// Without HDR, light is gathered as 2^-light, by multiplying.
#define encode_light(light) (camera_hdr ? (light) : exp2(-(light)))
