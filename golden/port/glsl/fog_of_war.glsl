#include "full_screen.glsl"

#ifdef FRAGMENT
uniform sampler2D fog_of_war_mask;  // Red is seen, and green in sight.
uniform vec4 color;
uniform float explored_dimming;

void main() {
    vec2 marks = texture(fog_of_war_mask, screen_uv()).rg;
    vec2 known = soft ? smoothstep(0.5, 1.0, marks) : step(0.5, marks);
    float fog = mix(1.0, explored_dimming * (1.0 - known.g), known.r) * color.a;
    out_color = mix(texture(main_tex, screen_uv()), vec4(color.rgb, 1), fog);
}
#endif
