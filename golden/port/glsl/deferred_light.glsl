#include "light_pass.glsl"

#ifdef FRAGMENT
vec3 reflected(Surface s, int model, vec4 arriving, vec3 to_eye) {
    if (model == model_metallic_roughness) return metallic_roughness(s, arriving.xyz, to_eye) * arriving.w;
    return blinn_phong(s, arriving.xyz, to_eye) * arriving.w;
}
#endif
