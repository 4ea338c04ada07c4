// How light leaves the layers. From the top they are a clear coat, sheen, a highlight, and a base.

float largest_of(vec3 v) { return max(v.x, max(v.y, v.z)); }

vec3 fresnel(mat2x3 reflectance, float grazing) { return mix(reflectance[0], reflectance[1], grazing); }

float reaches_base(Layers s, float grazing) { return 1.0 - largest_of(fresnel(s.dielectric, grazing)); }
float passes_sheen(Layers s, float albedo) { return saturate(1.0 - largest_of(s.sheen) * albedo); }

// A round lobe, for a light or, with a radius, for a source in the sky.
float round_lobe(vec3 normal, float roughness, vec3 l, vec3 v, float radius) {
    return ggx_lobe(normal, roughness, l, v, radius) * (radius > 0.0 ? disc_share(roughness) : 1.0);
}

float stretched_lobe(Layers s, vec3 to_light, float radius) {
    vec3 alphas = vec3(sqrt(s.groove_alphas * s.groove_alphas + 0.25 * radius * radius), 1);
    vec3 l = to_light * s.groove_axes, v = s.to_eye * s.groove_axes, h = normalize_or_zero(l + v) / alphas;
    float masking = abs(l.z) * length(v * alphas) + abs(v.z) * length(l * alphas);
    return 0.5 / max(alphas.x * alphas.y * squared(dot(h, h)) * masking, 1e-12);
}

vec3 from_front(Layers s, vec3 l, float radius) {
    float grazing = grazing_between(l, s.to_eye);
    float lobe = has_grooves() ? stretched_lobe(s, l, radius) : round_lobe(s.normal, s.roughness, l, s.to_eye, radius);
    return s.matte * reaches_base(s, grazing) + fresnel(s.highlight, grazing) * lobe;
}

// A thin wall passes a light on as it would reflect that light's mirror image. The sky's sources are in the grab already.
vec3 from_behind(Layers s, vec3 to_image, float radius) {
    vec3 passed = s.translucent;
    if (transmission > 0.0 && radius == 0.0) {
        float a2 = squared(ggx_alpha(s.roughness)), n_l = dot(s.normal, to_image), n_v = abs(dot(s.normal, s.to_eye));
        passed += s.clear * ggx_density(saturate(dot(s.normal, normalize_or_zero(to_image + s.to_eye))), a2) /
                  ((n_l + smith_root(n_l, a2)) * (n_v + smith_root(n_v, a2)));
    }
    return passed * reaches_base(s, grazing_between(to_image, s.to_eye));
}

// The BSDF, times pi and the cosine.
vec3 reflected(Layers s, vec3 l, float radius) {
    float n_l = dot(s.normal, l);
    vec3 color = n_l >= 0.0 ? from_front(s, l, radius) * n_l : from_behind(s, reflect(l, s.normal), radius) * -n_l;
    if (has_sheen()) {
        color *= passes_sheen(s, max(s.sheen_albedo, sheen_albedo(n_l, s.sheen_roughness)));
        color += s.sheen * sheen_lobe(s.normal, s.sheen_roughness, l, s.to_eye);
    }
    if (!has_coat()) return color;
    float lobe = round_lobe(s.coat_normal, s.coat_roughness, l, s.to_eye, radius);
    return mix(color, vec3(lobe * saturate(dot(s.coat_normal, l))), s.coat_weight);
}

// Of even white light from all around.
vec3 under_ambient(Layers s) {
    vec3 color = (s.matte + s.translucent) * reaches_base(s, 0.0) + s.highlight[0];
    return mix(color * passes_sheen(s, s.sheen_albedo) + s.sheen * s.sheen_albedo, vec3(1), s.coat_weight);
}

// No table holds a stretched lobe's integrals, so they are summed over a golden spiral of visible facets.
Lobe lobe_of_grooves(Layers s) {
    vec3 alphas = vec3(s.groove_alphas, 1), v = s.to_eye * s.groove_axes;
    v.z = max(abs(v.z), 1e-3);
    float eye_root = length(v * alphas);
    vec3 stretched_eye = v * alphas / eye_root;
    vec2 sum = vec2(0), around = vec2(1, 0);
    for (int i = 0; i < 64; ++i) {
        float z = 1.0 - (1.0 + stretched_eye.z) * (i + 0.5) / 64.0;
        vec3 h = normalize((vec3(around * sqrt(saturate(1.0 - z * z)), z) + stretched_eye) * alphas), l = reflect(-v, h);
        float n_l = max(l.z, 0.0), grazing = grazing_weight(dot(v, h));
        sum += vec2(1.0 - grazing, grazing) * n_l / (v.z * length(l * alphas) + n_l * eye_root);
        around = mat2(-0.7373689, 0.6754903, -0.6754903, -0.7373689) * around;
    }
    return Lobe(sum * (v.z + eye_root) / 64.0, 0.0);
}

vec3 under_environment(Layers s) {
    Lobe lobe = lobe_of(dot(s.normal, s.to_eye), s.roughness);
    vec3 color = s.matte * matte_environment(s.normal);
    if (diffuse_transmission > 0.0) color += s.translucent * matte_environment(-s.normal);
    color *= reaches_base(s, lobe.matte_grazing);
    vec3 glossy = has_grooves()
        ? glossy_environment(Microsurface(s.groove_axes, s.groove_alphas), s.to_eye, lobe_of_grooves(s), s.highlight[0], s.highlight[1], 1.0)
        : glossy_environment(round_facets(s.normal, s.roughness), s.to_eye, lobe, s.highlight[0], s.highlight[1], disc_share(s.roughness));
    if (has_sheen()) {
        float of_matte = passes_sheen(s, textureLod(sheen_albedos, table_uv(dot(s.normal, s.to_eye), s.sheen_roughness), 0).y);
        color = color * of_matte + s.sheen * s.sheen_albedo * matte_environment(s.normal + s.to_eye);
        glossy *= mix(passes_sheen(s, s.sheen_albedo), of_matte, s.roughness);
    }
    color += glossy;
    if (has_coat()) {
        Lobe own = lobe_of(dot(s.coat_normal, s.to_eye), s.coat_roughness);
        color = mix(color, glossy_environment(round_facets(s.coat_normal, s.coat_roughness), s.to_eye, own, vec3(1), vec3(1), disc_share(s.coat_roughness)), s.coat_weight);
    }
    for (int i = 0; i < source_count; ++i) {
        Source source = environment_sources[i];
        if (source.taken > 0.0) color += reflected(s, source.direction, source.radius) * source.color;
    }
    return color;
}

// What no layer reflects.
float passing_share(Layers s) {
    vec3 mirrored = s.dielectric * lobe_of(dot(s.normal, s.to_eye), s.roughness).amounts;
    return saturate(1.0 - largest_of(mirrored)) * passes_sheen(s, s.sheen_albedo) * (1.0 - s.coat_weight);
}
