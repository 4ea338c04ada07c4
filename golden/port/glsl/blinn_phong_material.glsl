// What blinn_phong and mtl share.
const int model = model_blinn_phong;
uniform vec4 diffuse;
uniform vec3 specular, emission;
uniform float gloss, bump_scale;
uniform sampler2D main_tex, bump_map, emission_map;

Surface plain_surface() {
    vec4 base = sample_main_tex(uv) * diffuse * vertex_color;
    return Surface(base.rgb, base.a, bumped_normal(uv), specular, gloss / 50.0, sample_emission_map(uv).rgb * emission, 1.0);
}
