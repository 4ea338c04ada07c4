// The fibres of cloth, by Conty and Kulla (2017).
uniform sampler2D sheen_albedos;

float sheen_albedo(float cosine, float roughness) { return textureLod(sheen_albedos, table_uv(cosine, roughness), 0).r; }

float sheen_curve(float x, float alpha) {
    float smoothness = squared(1.0 - alpha);
    vec4 k = mix(vec4(21.5473, 3.82987, 0.19823, -1.97760), vec4(25.3245, 3.32435, 0.16801, -1.27393), smoothness);
    return k.x / (1.0 + k.y * pow(x, k.z)) + k.w * x + mix(-4.32054, -4.85967, smoothness);
}

float sheen_masking(float cosine, float alpha) {
    return exp(cosine < 0.5 ? sheen_curve(cosine, alpha) : 2.0 * sheen_curve(0.5, alpha) - sheen_curve(1.0 - cosine, alpha));
}

// Their BRDF, times pi and the cosine.
float sheen_lobe(vec3 normal, float roughness, vec3 l, vec3 v) {
    float n_l = saturate(dot(normal, l)), n_v = saturate(abs(dot(normal, v))), n_h = dot(normal, normalize_or_zero(l + v));
    if (n_l <= 0.0) return 0.0;
    float alpha = squared(max(roughness, 0.07)), density = (1.0 + 0.5 / alpha) * pow(saturate(1.0 - n_h * n_h), 0.5 / alpha);
    return density / (4.0 * max(n_v, 1e-4) * (1.0 + sheen_masking(n_v, alpha) + sheen_masking(n_l, alpha)));
}
