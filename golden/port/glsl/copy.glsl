#include "full_screen.glsl"

#ifdef FRAGMENT
void main() { out_color = sample_main_tex(screen_uv()); }
#endif
