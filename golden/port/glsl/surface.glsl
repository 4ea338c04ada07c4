// What surface shaders start with: the vertex shader, and the normals. They go on with `const int model` and
// `Surface surface()`, and end with surface_passes.glsl.
#include "camera.glsl"
#include "object.glsl"
#include "lighting.glsl"

// The linker drops those that a pass does not read.
VARYINGS vec2 uv, uv2;
VARYINGS vec4 vertex_color;
VARYINGS vec3 position, vertex_normal;
VARYINGS vec4 vertex_tangent;

#ifdef VERTEX
void main() {
    project(view_projection * placed_position());
    uv = in_uv.xy;
    uv2 = in_second_uv;
    vertex_color = in_color;
    position = placed_position().xyz;
    vertex_normal = placed_normal();
    vertex_tangent = placed_tangent();
}
#endif

#ifdef FRAGMENT
float side() { return gl_FrontFacing ? 1.0 : -1.0; }

// On the side that is seen. A mesh without normals is flat.
vec3 seen_normal() {
    if (has_normals) return normalize_or_zero(vertex_normal * side());
    return normalize_or_zero(cross(normalize_or_zero(dFdyCoarse(position)), normalize_or_zero(dFdxCoarse(position)))) * (camera_mirrors() ? -1.0 : 1.0);
}

// For a mesh without tangents: from how the uv runs across it. v runs down, while the bitangent points up.
vec4 derived_tangent(vec3 front, vec2 map_uv) {
    mat2 on_screen = mat2(dFdxCoarse(map_uv), dFdyCoarse(map_uv));
    mat2x3 along = mat2x3(dFdxCoarse(position), dFdyCoarse(position)) * sign(determinant(on_screen)) *
                   mat2(on_screen[1].y, -on_screen[0].y, -on_screen[1].x, on_screen[0].x);
    vec3 tangent = normalize_or_zero(along[0]);
    return vec4(tangent, -dot(cross(front, tangent), along[1]));
}

vec3 from_tangent_space(vec3 direction, vec2 map_uv) {
    vec3 front = seen_normal() * side();
    vec4 tangent = has_tangents ? vertex_tangent : derived_tangent(front, map_uv);
    vec3 right = normalize_or_zero(tangent.xyz - front * dot(front, tangent.xyz));
    vec3 up = tangent.w < 0.0 ? cross(right, front) : cross(front, right);
    return normalize_or_zero(mat3(right, up, front) * direction) * side();
}

// A uv that runs as a map's image does, which its placement may turn or mirror.
vec2 on_image(mat3x2 placement, vec2 map_uv) {
    bool is_upright = placement[0].y == 0.0 && placement[0].x >= 0.0 && placement[1].y >= 0.0;
    return is_upright ? map_uv : mat2(placement) * map_uv;
}

vec3 bent_normal(vec4 texel, float strength, vec2 image_uv) {
    return from_tangent_space((texel.xyz * 2.0 - 1.0) * vec3(strength, strength, 1), image_uv);
}

#define bumped_normal(map_uv) \
    (bump_map_is_flat ? seen_normal() : bent_normal(sample_bump_map(map_uv), bump_scale, on_image(bump_map_placement, map_uv)))
#endif
