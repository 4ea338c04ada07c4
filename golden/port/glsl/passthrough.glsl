VARYINGS vec4 color;
VARYINGS vec3 uv;

#ifdef VERTEX
void main() {
    project(in_position);
    color = in_color;
    uv = in_uv;
}
#endif

#ifdef FRAGMENT
#ifdef CUBE
uniform samplerCube main_tex;
vec4 texel() { return texture(main_tex, uv); }
#else
uniform sampler2D main_tex;
vec4 texel() { return sample_main_tex(uv.xy); }
#endif
uniform float alpha_cutoff;
layout(location = 0) out vec4 out_color;
layout(location = 1) out vec4 out_uv;

void main() {
    out_color = color * texel();
    out_uv = vec4(uv.xy, 0, 1);
    if (discards && out_color.a < alpha_cutoff) discard;
}
#endif
