#include "full_screen.glsl"

#ifdef FRAGMENT
uniform float exposure;

// curve is 0 for none, 1 for Reinhard's and 2 for the fit to ACES.
vec3 squeezed(vec3 color) {
    vec3 x = clamp(color, 0.0, 65504.0);
    if (curve == 2) return saturate(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14));
    return curve == 1 ? x / (1.0 + x) : color;
}

void main() {
    vec4 color = texture(main_tex, screen_uv());
    float alpha = color.a > 0.0 ? min(color.a, 1.0) : 1.0;
    out_color = vec4(squeezed(color.rgb / alpha * exposure) * alpha, color.a);
}
#endif
