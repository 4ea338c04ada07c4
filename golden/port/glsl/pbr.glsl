#define LIT_BY_ENVIRONMENT
#include "surface.glsl"

#ifdef FRAGMENT
#include "pbr_material.glsl"

Surface surface() { return surface_of(plain_base(), plain_finish()); }

#include "surface_passes.glsl"
#endif
