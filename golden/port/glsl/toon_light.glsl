#include "light_pass.glsl"

#ifdef FRAGMENT
vec3 reflected(Surface s, int model, vec4 arriving, vec3 to_eye) {
    return s.albedo * roundEven(dot(s.normal, arriving.xyz) * arriving.w * bands) / bands;
}
#endif
