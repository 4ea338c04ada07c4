#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D maps[2];
layout(binding = 1) uniform textureCubeArray cubes;
layout(binding = 2) uniform sampler plain;
layout(binding = 3) uniform sampler2DArrayShadow shadows;
layout(binding = 4, row_major) uniform Block { mat3x2 turn; vec4 tints[3]; };

void main() {
    int i = int(gl_FragCoord.x) % 3;
    if (i == 2 && uv.y > 0.5) discard;
    vec2 at = uv + turn * vec3(uv, 1);
    color = textureOffset(maps[i], at, ivec2(1, -2)) + textureGather(maps[1], at, 2) + tints[i];
    color += textureGrad(samplerCubeArray(cubes, plain), color, vec3(dFdx(at), 0), vec3(0)) * texelFetch(maps[0], ivec2(at), i);
    color.a = texture(shadows, color) + textureQueryLod(maps[0], at).x + fwidthFine(at.x);
    gl_FragDepth = color.r;
}
