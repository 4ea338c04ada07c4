VARYINGS Varyings {
    vec4 color;
    vec2 uv;
} v;

#ifdef VERTEX
void main() {
    project(in_position);
    v.color = in_color;
    v.uv = in_uv.xy;
}
#endif

#ifdef FRAGMENT
uniform sampler2D main_tex;
uniform vec4 main_tex_st;
uniform float alpha_cutoff;

layout(location = 0) out vec4 out_color;
layout(location = 1) out vec4 out_uv;

void main() {
    out_color = v.color * SAMPLE(main_tex, v.uv);
    out_uv = vec4(v.uv, 0, 1);
    if (discards && out_color.a < alpha_cutoff) discard;
}
#endif
