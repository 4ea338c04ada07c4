#define CUBE
#include "passthrough.glsl"
