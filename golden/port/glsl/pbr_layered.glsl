// pbr with the layers of glTF's material extensions. It is pbr_glass too, which alone has a transmission above 0.
#include "surface.glsl"

#ifdef FRAGMENT
#include "pbr_material.glsl"
uniform float glossiness;
uniform sampler2D glossiness_map, metallic_map, roughness_map, alpha_map;

vec4 layered_base() { return plain_base() * vec4(1, 1, 1, sample_alpha_map(uv).r); }

vec2 layered_finish() {
    float gloss = sample_glossiness_map(uv_of(7)).a * glossiness;
    return plain_finish() * vec2(sample_metallic_map(uv).b, sample_roughness_map(uv).g * (1.0 - gloss));
}

#ifndef PASS_main
Surface surface() { return surface_of(layered_base(), layered_finish()); }

#include "surface_passes.glsl"

#else
#include "environment_light.glsl"
#include "fog.glsl"
#include "light_sources.glsl"
#include "layer_properties.glsl"
#include "layered_lighting.glsl"
#include "refraction.glsl"
uniform vec3 ambient;
uniform float alpha_cutoff;
out vec4 out_color;

vec3 shade(Layers s, Surface plain, vec3 normal) {
    vec3 color = ambient * under_ambient(s);
    if (has_environment()) color += under_environment(s);
    color = color * plain.occlusion + plain.emission * (1.0 - s.coat_weight);
    for (int i = 0; i < light_count; ++i) {
        vec4 arriving = incidence_on_either_side(lights[i], position, normal, own_eye_depth());
        if (arriving.w > 0.0) color += reflected(s, arriving.xyz, 0.0) * lights[i].color * arriving.w;
    }
    return color;
}

void main() {
    // All that needs derivatives comes before the discard.
    vec4 base = layered_base();
    vec2 finish = layered_finish();
    vec3 normal = seen_normal();
    Surface plain = surface_of(base, finish);
    Layers s = layers_over(plain, base.rgb, finish.x);
    if (discards && base.a < alpha_cutoff) discard;

    vec3 color = lit ? shade(s, plain, normal) : base.rgb + plain.emission;
    bool is_glass = lit && transmission > 0.0;
    float emptiness = 0.0;
    if (is_glass) {
        vec3 passed = s.clear * passing_share(s);
        vec4 seen = seen_through(s);
        color += passed * seen.rgb;
        emptiness = dot(passed, vec3(1.0 / 3.0)) * (1.0 - seen.a);
    }
    color = apply_fog(color, own_eye_depth());
    // Before an empty background glass is itself as clear as that, but for the light that it adds.
    out_color = vec4(color, writes_alpha ? base.a : is_glass ? saturate(max(1.0 - emptiness, largest_of(color))) : 1.0);
}
#endif
#endif
