// How much of a light reaches a point: falloff x cookie x shadow.
#include "light_data.glsl"

uniform sampler2D cookie0, cookie1, cookie2, cookie3, cookie4, cookie5, cookie6, cookie7;
uniform samplerCube cube_cookie0, cube_cookie1, cube_cookie2, cube_cookie3;

#define COOKIE(name, slot, at) if ((name##_slots >> slot & 1) != 0 && light.cookie == slot) return textureLod(name##slot, at, 0).a

float read_cookie(Light light, vec2 uv) {
    COOKIE(cookie, 0, uv); COOKIE(cookie, 1, uv); COOKIE(cookie, 2, uv); COOKIE(cookie, 3, uv);
    COOKIE(cookie, 4, uv); COOKIE(cookie, 5, uv); COOKIE(cookie, 6, uv); COOKIE(cookie, 7, uv);
    return 1.0;
}

float read_cube_cookie(Light light, vec3 way) {
    COOKIE(cube_cookie, 0, way); COOKIE(cube_cookie, 1, way); COOKIE(cube_cookie, 2, way); COOKIE(cube_cookie, 3, way);
    return 1.0;
}

float through_cookie(Light light, vec3 from_light) {
    vec3 own = from_light * mat3(light.right, light.up, light.direction);
    vec2 across = vec2(own.x, -own.y) * light.cookie_scale;
    if (is(light, point)) return read_cube_cookie(light, vec3(own.xy, -own.z));
    if (is(light, directional)) return read_cookie(light, across + 0.5);

    vec2 projected = across / own.z;
    if (cookie_slots != 0 && light.cookie >= 0) {
        return own.z > 0.0 && all(lessThan(abs(projected), vec2(1))) ? read_cookie(light, projected * 0.5 + 0.5) : 0.0;
    }
    float cone = saturate(normalize(own).z * light.cone_scale + light.cone_offset);
    if (light.cone_scale > 0.0) return cone * cone;
    return own.z > 0.0 ? 1.0 - smoothstep(0.58, 1.0, length(projected)) : 0.0;
}

struct ShadowView {
    mat4 view_projection;
    vec3 forward;
    float texel_size;
    float reach;
};
layout(std140) uniform shadow_views_buffer { ShadowView shadow_views[max(shadow_views_capacity / 96, 1)]; };
uniform sampler2DArrayShadow shadow_maps;
uniform float shadow_distance;

// The cascade that reaches far enough, or the cube's face that looks this way.
int shadow_layer(Light light, vec3 from_light, float eye_depth) {
    int layer = light.first_shadow_view;
    if (is(light, spot)) return layer;
    if (is(light, point)) {
        vec3 size = abs(from_light);
        int axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
        return layer + 2 * axis + int(from_light[axis] < 0.0);
    }
    int last = layer + light.shadow_view_count - 1;
    for (int i = 0; i < 3; ++i) layer += int(layer < last && eye_depth > shadow_views[layer].reach);
    return layer;
}

float through_shadow(Light light, vec3 position, vec3 normal, vec3 to_light, float eye_depth) {
    int layer = shadow_layer(light, position - light.position, eye_depth);
    ShadowView seen_from = shadow_views[layer];
    float texel = seen_from.texel_size * (is(light, directional) ? 1.0 : dot(position - light.position, seen_from.forward));
    vec3 nudge = to_light * light.shadow_bias + normal * length(cross(normal, to_light)) * light.shadow_normal_bias;
    vec4 clip = seen_from.view_projection * vec4(position + nudge * texel, 1);
    vec4 place = vec4(to_screen_uv(clip), layer, min(clip.z / clip.w, 1.0));

    float lit = 0.0;
    if (is_kind(light_shadows & ~1, light.shadows, hard_shadows)) {
        lit = texture(shadow_maps, place);
    } else {
        vec2 spread = 0.75 / vec2(textureSize(shadow_maps, 0).xy);
        for (int i = 0; i < 4; ++i) lit += 0.25 * texture(shadow_maps, place + vec4(spread * (ivec2(i & 1, i >> 1) * 2 - 1), 0, 0));
    }
    return mix(1.0, lit, light.shadow_strength * saturate(5.0 - 5.0 * eye_depth / shadow_distance));
}

// The unit vector to the light, and in w its attenuation.
vec4 arrival(Light light, vec3 position, vec3 normal, float eye_depth, bool front_only) {
    vec3 from_light = position - light.position;
    vec4 arriving = vec4(-light.direction, 1);
    if (!is(light, directional)) {
        float squared = dot(from_light, from_light), q = squared * light.inverse_range_squared;
        arriving.xyz = -from_light * inversesqrt(max(squared, 1e-12));
        arriving.w = is_kind(light_falloffs, light.falloff, inverse_square) ? saturate(1.0 - q * q) / max(squared, 1e-4)
                                                                            : saturate((1.0 - q) / 0.36) / (1.0 + 25.0 * q);
    }
    if (arriving.w <= 0.0 || (front_only && dot(normal, arriving.xyz) <= 0.0)) return vec4(0);
    arriving.w *= through_cookie(light, from_light);
    if (light_shadows > 1 && light.shadow_view_count > 0) {
        arriving.w *= through_shadow(light, position, normal, arriving.xyz, eye_depth);
    }
    return arriving;
}

vec4 incidence(Light light, vec3 position, vec3 normal, float eye_depth) { return arrival(light, position, normal, eye_depth, true); }

// For light that may shine through. Its shadow is looked up on the side that it is on.
vec4 incidence_on_either_side(Light light, vec3 position, vec3 normal, float eye_depth) {
    vec3 towards = is(light, directional) ? -light.direction : light.position - position;
    return arrival(light, position, dot(normal, towards) < 0.0 ? -normal : normal, eye_depth, false);
}
