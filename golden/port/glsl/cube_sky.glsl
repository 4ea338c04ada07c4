#include "sky.glsl"

#ifdef FRAGMENT
uniform samplerCube own_texture;  // A property that is named as one of GLSL's own words gets a prefix.
uniform mat4 orientation;

vec3 radiance(vec3 direction) { return texture(own_texture, mat3(orientation) * unturned(direction)).rgb * tint * exposure; }
#endif
