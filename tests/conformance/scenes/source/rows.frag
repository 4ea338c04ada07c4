#version 450
// Each column of the picture shows one thing that depends on which way rows are counted.
uniform sampler2D map;
uniform sampler2DRect rectangle;
uniform sampler1D row;
in vec2 uv;
out vec4 color;

void main() {
    vec2 at = vec2(fract(uv.x * 8.0), uv.y) * 0.9 + 0.013;
    vec4 columns[8] = {texture(map, at),
                       textureOffset(map, at, ivec2(1, 3)),
                       textureGather(map, at, 1),
                       texelFetch(map, ivec2(gl_FragCoord.xy) / 4 % 32, 0),
                       vec4(dFdy(uv.y * uv.y) * 30.0 + 0.5, gl_FragCoord.y / 128.0, 0, 1),
                       textureProj(map, vec3(at * 2.0, 2)),
                       texture(rectangle, at * 32.0),
                       texture(row, at.y)};
    color = vec4(columns[int(uv.x * 8.0)].rgb, 1);
}
