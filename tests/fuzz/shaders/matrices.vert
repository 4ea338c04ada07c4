#version 450
layout(location = 0) in vec4 position;
layout(location = 0) out Out { flat ivec2 id; mat2 turn; } result;
layout(push_constant) uniform Push { mat4 bones[2]; };
layout(binding = 0) buffer Seen { uint seen; };

void main() {
    const vec2 corners[3] = vec2[](vec2(-1), vec2(3, -1), vec2(-1, 3));
    result.id = ivec2(gl_VertexIndex, bitfieldExtract(gl_InstanceIndex, 1, 3));
    result.turn = inverse(mat2(bones[gl_VertexIndex]));
    gl_Position = vec4(corners[gl_VertexIndex], 0, 1) + bones[0] * position;
    atomicOr(seen, packHalf2x16(gl_Position.xy));
}
