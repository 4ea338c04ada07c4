#include "sky.glsl"

#ifdef FRAGMENT
uniform sampler2D own_texture;  // A property that is named as one of GLSL's own words gets a prefix.

// u jumps by one at the seam, which must not choose the smallest mip level.
vec2 seamless(vec2 change) { return vec2(change.x - round(change.x), change.y); }

vec3 radiance(vec3 direction) {
    vec3 d = unturned(direction);
    vec2 uv = vec2(atan(d.x, -d.z) / (2.0 * pi) + 0.5, atan(length(d.xz), d.y) / pi);
    float margin = texel_size(own_texture).y / 2.0;
    vec2 off_the_poles = vec2(uv.x, clamp(uv.y, margin, 1.0 - margin));
    mat2 changes = mat2(own_texture_placement) * mat2(seamless(dFdxCoarse(uv)), seamless(dFdyCoarse(uv)));
    return textureGrad(own_texture, own_texture_placement * vec3(off_the_poles, 1), changes[0], changes[1]).rgb * tint * exposure;
}
#endif
