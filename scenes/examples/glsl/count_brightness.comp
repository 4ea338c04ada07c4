#version 430
// Each invocation counts one point of a grid over the picture. The histogram starts every frame as zeros.
#include "histogram.glsl"
layout(local_size_x = 16, local_size_y = 16) in;

layout(std430) buffer Histogram { uint counts[bin_count]; };
uniform sampler2D picture;

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy * uvec2(textureSize(picture, 0)) / (gl_NumWorkGroups.xy * 16u);
    float luminance = dot(texelFetch(picture, ivec2(pixel), 0).rgb, vec3(0.2126, 0.7152, 0.0722));
    atomicAdd(counts[clamp(int(bin_of(log2(max(luminance, 1e-6)))), 0, bin_count - 1)], 1u);
}
