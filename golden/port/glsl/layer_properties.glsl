// The properties of glTF's material extensions, and what they come to at a point.
#include "sheen.glsl"
#include "thin_film.glsl"

uniform float ior, specular;
uniform vec3 specular_color;
uniform sampler2D specular_map, specular_color_map;

uniform float clearcoat, clearcoat_roughness, clearcoat_bump_scale;
uniform sampler2D clearcoat_map, clearcoat_roughness_map, clearcoat_bump_map;

uniform vec3 sheen_color;
uniform float sheen_roughness;
uniform sampler2D sheen_color_map, sheen_roughness_map;

uniform float iridescence, iridescence_ior, iridescence_thinnest, iridescence_thickest;
uniform sampler2D iridescence_map, iridescence_thickness_map;

uniform float anisotropy, anisotropy_rotation;
uniform sampler2D anisotropy_map;

uniform float diffuse_transmission, transmission, thickness, attenuation_distance, dispersion;
uniform vec3 diffuse_transmission_color, attenuation_color;
uniform sampler2D diffuse_transmission_map, diffuse_transmission_color_map, transmission_map, thickness_map;
uniform mat4 object_to_world;

bool has_coat() { return clearcoat != 0.0; }
bool has_sheen() { return sheen_color != vec3(0); }
bool has_grooves() { return anisotropy != 0.0; }

// A reflectance has its head-on colour in the first column, and its grazing one in the second.
struct Layers {
    vec3 normal, to_eye;
    float roughness;
    mat2x3 highlight;   // Of the metal and the dielectric together.
    mat2x3 dielectric;  // What is left of this reaches the base.
    vec3 matte, translucent, clear;
    float depth;  // How far light goes within it.

    mat3 groove_axes;  // Along, across, and the normal.
    vec2 groove_alphas;

    vec3 sheen;
    float sheen_roughness, sheen_albedo;

    vec3 coat_normal;
    float coat_roughness, coat_weight;
};

mat2x3 under_film(mat2x3 reflectance, float n_v) {
    if (iridescence == 0.0) return reflectance;
    float nanometres = mix(iridescence_thinnest, iridescence_thickest, sample_iridescence_thickness_map(uv_of(14)).g);
    float share = sample_iridescence_map(uv_of(13)).r * iridescence * float(nanometres > 0.0);
    vec3 film = thin_film_reflectance(iridescence_ior, nanometres, reflectance[0], n_v);
    return mat2x3(mix(reflectance[0], film, share), mix(reflectance[1], film, share));
}

void read_highlight(inout Layers s, vec3 base, float metal) {
    float n_v = saturate(abs(dot(s.normal, s.to_eye))), amount = sample_specular_map(uv_of(5)).a * specular;
    vec3 head_on = min(sample_specular_color_map(uv_of(6)).rgb * specular_color * reflectance_between(ior, 1.0), 1.0);
    s.dielectric = under_film(mat2x3(head_on, vec3(1)) * amount, n_v);
    s.highlight = s.dielectric * (1.0 - metal) + under_film(mat2x3(base, vec3(1)), n_v) * metal;
}

void read_grooves(inout Layers s) {
    vec3 texel = sample_anisotropy_map(uv_of(15)).rgb;
    float c = cos(radians(anisotropy_rotation)), n = sin(radians(anisotropy_rotation));
    vec2 turned = mat2(c, n, -n, c) * (texel.xy == vec2(0.5) ? vec2(1, 0) : texel.xy * 2.0 - 1.0);
    // The tangents are the normal map's, unless this map has a place of its own.
    vec2 image_uv = textureSize(anisotropy_map, 0) != ivec2(1) ? on_image(anisotropy_map_placement, uv_of(15))
                                                               : on_image(bump_map_placement, uv_of(2));
    vec3 across = normalize_or_zero(cross(s.normal, from_tangent_space(vec3(turned, 0), image_uv)));
    float alpha = ggx_alpha(s.roughness), stretch = texel.b * anisotropy;
    if (dot(across, across) <= 0.5) {
        across = normalize_or_zero(cross(s.normal, vec3(1, 2, 3)));
        stretch = 0.0;
    }
    s.groove_axes = mat3(cross(across, s.normal), across, s.normal);
    s.groove_alphas = vec2(max(mix(alpha, 1.0, stretch * stretch), alpha), alpha);
}

void read_sheen(inout Layers s) {
    s.sheen = sample_sheen_color_map(uv_of(11)).rgb * sheen_color;
    s.sheen_roughness = sample_sheen_roughness_map(uv_of(12)).a * sheen_roughness;
    s.sheen_albedo = sheen_albedo(dot(s.normal, s.to_eye), s.sheen_roughness);
}

void read_coat(inout Layers s) {
    s.coat_normal = clearcoat_bump_map_is_flat ? seen_normal()
        : bent_normal(sample_clearcoat_bump_map(uv_of(10)), clearcoat_bump_scale, on_image(clearcoat_bump_map_placement, uv_of(10)));
    s.coat_roughness = sample_clearcoat_roughness_map(uv_of(9)).g * clearcoat_roughness;
    s.coat_weight = sample_clearcoat_map(uv_of(8)).r * clearcoat *
                    mix(dielectric_reflectance, 1.0, grazing_weight(abs(dot(s.coat_normal, s.to_eye))));
}

// Shares the base out between what it reflects, what it scatters through, and what passes straight.
void read_passage(inout Layers s, float metal) {
    float scale = (length(object_to_world[0].xyz) + length(object_to_world[1].xyz) + length(object_to_world[2].xyz)) / 3.0;
    s.depth = sample_thickness_map(uv_of(18)).g * thickness * scale;
    vec3 survives = attenuation_distance > 0.0 && s.depth > 0.0 ? pow(attenuation_color, vec3(s.depth / attenuation_distance)) : vec3(1);
    float straight = sample_transmission_map(uv_of(19)).r * transmission;
    float scattered = sample_diffuse_transmission_map(uv_of(16)).a * diffuse_transmission;
    s.clear = s.matte * survives * straight;
    s.translucent = sample_diffuse_transmission_color_map(uv_of(17)).rgb * diffuse_transmission_color * survives * scattered *
                    (1.0 - straight) * (1.0 - metal);
    s.matte *= (1.0 - straight) * (1.0 - scattered);
}

Layers layers_over(Surface plain, vec3 base, float metal) {
    Layers s = Layers(plain.normal, towards_eye(position), plain.finish, mat2x3(0), mat2x3(0), plain.albedo, vec3(0), vec3(0), 0.0,
                      mat3(1), vec2(1), vec3(0), 0.0, 0.0, plain.normal, 0.0, 0.0);
    read_highlight(s, base, metal);
    read_passage(s, metal);
    if (has_grooves()) read_grooves(s);
    if (has_sheen()) read_sheen(s);
    if (has_coat()) read_coat(s);
    return s;
}
