#version 450
// Stores and loads that tell which way up an image is.
layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba8) uniform readonly image2D before;
layout(rgba8) uniform writeonly image2D after;

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    imageStore(after, texel, vec4(imageLoad(before, texel / ivec2(1, 2)).rg, float(texel.y * 8) / 255.0, 1));
}
