#include "full_screen.glsl"

#ifdef FRAGMENT
uniform float exposure;

vec3 pbr_neutral(vec3 color) {
    const float knee = 0.76;
    float darkest = min(min(color.r, color.g), min(color.b, 0.08));
    color -= darkest - 6.25 * darkest * darkest;
    float brightest = max(color.r, max(color.g, color.b));
    if (brightest <= knee) return color;
    float bent = 1.0 - (1.0 - knee) * (1.0 - knee) / (brightest + 1.0 - 2.0 * knee);
    return bent * mix(vec3(1), color / brightest, 1.0 / (0.15 * (brightest - bent) + 1.0));
}

// curve is 0 for none, 1 for Reinhard's, 2 for the fit to ACES and 3 for Khronos PBR Neutral.
vec3 squeezed(vec3 color) {
    vec3 x = clamp(color, 0.0, 65504.0);
    if (curve == 3) return pbr_neutral(x);
    if (curve == 2) return saturate(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14));
    return curve == 1 ? x / (1.0 + x) : color;
}

void main() {
    vec4 color = texture(main_tex, screen_uv());
    float alpha = color.a > 0.0 ? min(color.a, 1.0) : 1.0;
    out_color = vec4(squeezed(color.rgb / alpha * exposure) * alpha, color.a);
}
#endif
