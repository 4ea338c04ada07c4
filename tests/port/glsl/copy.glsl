#include "full_screen.glsl"

#ifdef FRAGMENT
void main() { out_color = texture(main_tex, screen_uv()); }
#endif
