#version 450
#extension GL_EXT_scalar_block_layout : require
// Buffers that are packed more tightly than OpenGL's GLSL can say.
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int rings = 1;

struct Dot { vec3 color; vec2 place; int ring; };
layout(scalar, set = 1, binding = 0) buffer Dots { int count; Dot dots[]; };
layout(std430, set = 1, binding = 1) buffer Totals { uint sums[rings + 1]; };
layout(push_constant, scalar) uniform Constants { float radius; vec3 tint; float bias[2]; };

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= dots.length()) return;
    int ring = int(index) % rings;
    vec2 place = vec2(index % 8u, index / 8u) / 8.0 + bias[ring % 2];
    dots[index] = Dot(tint * vec3(place, 1), place * radius, ring);
    dots[index].color[ring] += 0.25;
    atomicAdd(count, 1);
    atomicAdd(sums[ring], index);
}
