// Stands before every shader. A file holds all of a shader's stages, and is compiled once for each: with VERTEX,
// TESS_CONTROL, TESS_EVALUATION, GEOMETRY, FRAGMENT or COMPUTE.
// The program "pbr.gbuffer" is pbr.glsl with PASS_gbuffer; without a dot it has PASS_main.
//
// Uniforms are named as Tessera's properties are. What an engine would make shader variants of is a constant instead,
// which the port writes before this. `tessera export` makes uniforms of them, or chooses what serves every draw:
//   every bool and int property but light_index, under its own name;
//   discards           whether the shader has an alpha test;
//   has_normals, has_tangents   whether the mesh has them;
//   NAME_bytes         the size of a buffer, which may be 0;
//   NAME_capacity      at least as much, and always a constant;
//   NAME_is_flat       whether a texture is the normal map that changes nothing;
//   NAME_placement     a texture's tiling, rotation and offset, which is always a uniform;
//   sample_NAME(uv)    its colour, so placed. A plain colour is a constant, and takes no texture unit;
//   light_types, light_shadows, light_falloffs, cookie_slots, cube_cookie_slots
//                      a bit for each kind, or slot, that the draw's lights have.

const float pi = 3.14159265;

#define saturate(x) clamp(x, 0.0, 1.0)

vec3 normalize_or_zero(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-36)); }

vec3 srgb_to_linear(vec3 c) { return mix(pow((c + 0.055) / 1.055, vec3(2.4)), c / 12.92, lessThanEqual(c, vec3(0.04045))); }
vec3 linear_to_srgb(vec3 c) {
    return mix(1.055 * pow(c, vec3(1 / 2.4)) - 0.055, c * 12.92, lessThanEqual(c, vec3(0.0031308)));
}

vec2 texel_size(sampler2D map) { return 1.0 / vec2(textureSize(map, 0)); }

// Tessera reads zeros outside an image, where OpenGL promises nothing.
vec4 fetch(sampler2D map, ivec2 texel) {
    ivec2 inside = clamp(texel, ivec2(0), textureSize(map, 0) - 1);
    return inside == texel ? texelFetch(map, inside, 0) : vec4(0);
}

#ifdef VERTEX
#define VARYINGS out
layout(location = 0) in vec4 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec4 in_tangent;
layout(location = 3) in vec4 in_color;
layout(location = 4) in vec3 in_uv;
layout(location = 5) in vec2 in_second_uv;

// A pass that draws over another needs the very same depths.
invariant gl_Position;
#endif

// The last stage before the rasterizer calls it. Negating y puts the image's top in row 0, as in Tessera.
#if defined(VERTEX) || defined(TESS_EVALUATION) || defined(GEOMETRY)
#ifdef KEEPS_CLIP_Y
void project(vec4 clip) { gl_Position = clip; }
#else
void project(vec4 clip) { gl_Position = vec4(clip.x, -clip.y, clip.zw); }
#endif
#endif

#ifdef FRAGMENT
#ifdef CUT_OUTPUT
#define main shade_before_cut
#endif
#define VARYINGS in
uniform ivec2 target_size;
vec2 screen_uv() { return gl_FragCoord.xy / vec2(target_size); }
#endif
