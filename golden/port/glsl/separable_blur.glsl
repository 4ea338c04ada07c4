#include "full_screen.glsl"

#ifdef FRAGMENT
uniform vec4 offsets;

vec4 tap(float k) { return texture(main_tex, screen_uv() + k * offsets.xy); }

void main() {
    out_color = 0.40 * tap(0) + 0.15 * (tap(-1) + tap(1)) + 0.10 * (tap(-2) + tap(2)) + 0.05 * (tap(-3) + tap(3));
}
#endif
