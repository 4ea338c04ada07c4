#include "surface.glsl"

#ifdef FRAGMENT
#include "blinn_phong_material.glsl"

Surface surface() { return plain_surface(); }

#include "surface_passes.glsl"
#endif
