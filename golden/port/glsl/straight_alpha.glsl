#include "full_screen.glsl"

#ifdef FRAGMENT
void main() {
    vec4 color = texture(main_tex, screen_uv());
    float alpha = clamp(color.a, 0.0, 1.0);
    out_color = alpha > 0.0 ? vec4(color.rgb / alpha, alpha) : vec4(0);
}
#endif
