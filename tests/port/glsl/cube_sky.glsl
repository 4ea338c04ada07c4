#include "sky.glsl"

#ifdef FRAGMENT
uniform samplerCube texture_;  // A property that is named as one of GLSL's own words gets an underscore.

vec3 radiance(vec3 direction) { return texture(texture_, unturned(direction)).rgb * tint * exposure; }
#endif
