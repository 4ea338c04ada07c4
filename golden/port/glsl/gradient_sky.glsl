#include "sky.glsl"

#ifdef FRAGMENT
uniform vec3 zenith, horizon, ground;
uniform float exponent;

vec3 radiance(vec3 direction) { return mix(horizon, direction.y < 0.0 ? ground : zenith, pow(abs(direction.y), exponent)); }
#endif
