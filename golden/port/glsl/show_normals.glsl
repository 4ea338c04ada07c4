#include "full_screen.glsl"

#ifdef FRAGMENT
void main() { out_color = vec4(srgb_to_linear(texture(main_tex, screen_uv()).xyz * 0.5 + 0.5), 1); }
#endif
