// What a surface reflects of a light of intensity 1, which it faces.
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
    float highlight = pow(max(dot(s.normal, normalize_or_zero(l + v)), 0.0), 50.0 * s.finish);
    return s.albedo * dot(s.normal, l) + s.specular * highlight;
}

// glTF's BRDF, times pi and the cosine.
vec3 metallic_roughness(Surface s, vec3 l, vec3 v) {
    vec3 h = normalize_or_zero(l + v);
    float n_l = saturate(dot(s.normal, l)), n_v = abs(dot(s.normal, v)), n_h = saturate(dot(s.normal, h));
    float alpha = max(s.finish, 0.045) * max(s.finish, 0.045), a2 = alpha * alpha;
    float grazing = 1.0 - saturate(dot(v, h)), g2 = grazing * grazing;

    vec3 fresnel = s.specular + (1.0 - s.specular) * g2 * g2 * grazing;
    // Written so that a smooth surface's small a2 is not lost against 1.
    float d = (1.0 - n_h) * (1.0 + n_h) + n_h * n_h * a2;
    float visibility = 1.0 / ((n_l + sqrt(mix(n_l * n_l, 1.0, a2))) * (n_v + sqrt(mix(n_v * n_v, 1.0, a2))));
    return mix(s.albedo, vec3(a2 / (d * d) * visibility), fresnel) * n_l;
}

// Without HDR, light is gathered as 2^-light, by multiplying.
#define encode_light(light) (camera_hdr ? (light) : exp2(-(light)))
