// What shows through pbr_glass: the grab, where the refracted ray leaves it.
uniform sampler2D grab_texture;

// The blur is a share of the image's height. Four taps hide the corners of a coarse level's texels.
vec4 blurred_grab(vec2 place, float alpha) {
    float texels = max(alpha * 0.125 * textureSize(grab_texture, 0).y, 1.0);
    vec2 reach = texel_size(grab_texture) * 0.5 * (texels - 1.0);
    vec4 sum = vec4(0);
    for (int i = 0; i < 4; ++i) sum += textureLod(grab_texture, place + reach * (ivec2(i & 1, i >> 1) * 2 - 1), log2(texels));
    return 0.25 * sum;
}

vec4 along_ray(Layers s, float index, float alpha) {
    vec4 exit = view_projection * vec4(position + refract(-s.to_eye, s.normal, 1.0 / max(index, 1.0)) * s.depth, 1);
    return blurred_grab(to_screen_uv(vec4(exit.xyz, max(exit.w, 1e-6))), alpha);
}

vec4 seen_through(Layers s) {
    float index = ior == 0.0 ? 1e4 : max(ior, 1.0), alpha = squared(s.roughness * min(2.0 * index - 2.0, 1.0));
    vec4 seen = along_ray(s, index, alpha);
    if (dispersion == 0.0 || thickness == 0.0 || ior == 0.0) return seen;
    float spread = 0.025 * (index - 1.0) * dispersion;
    return vec4(along_ray(s, index - spread, alpha).r, seen.g, along_ray(s, index + spread, alpha).b, seen.a);
}
