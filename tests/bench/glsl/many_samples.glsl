// A swirled, mipmapped texture, blurred along the swirl by twelve trilinear taps whose place depends on a first.
#include "covering.glsl"

#ifdef FRAGMENT
uniform sampler2D picture;
out vec4 out_color;

void main() {
    vec2 uv = screen_uv() * 2.5;
    vec2 flow = (texture(picture, uv * 0.2).xy - 0.5) * 0.02;
    vec4 sum = vec4(0);
    for (int tap = 0; tap < 12; ++tap) sum += texture(picture, uv + flow * float(tap));
    out_color = vec4(sum.rgb / 12, 1);
}
#endif
