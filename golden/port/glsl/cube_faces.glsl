// What the passes that prepare the environment share.
uniform samplerCube cube;

// The point at a uv on one face of the cube from -1 to 1.
vec3 on_cube(int face, vec2 uv) {
    vec2 p = uv * 2.0 - 1.0;
    float side = (face & 1) == 0 ? 1.0 : -1.0;
    return face < 2 ? vec3(side, -p.y, -p.x * side) : face < 4 ? vec3(p.x, side, p.y * side) : vec3(p.x * side, -p.y, side);
}

// A texel's solid angle, over that of one in the middle of its face.
float foreshortening(vec3 point) { return inversesqrt(dot(point, point)) / dot(point, point); }

float brightness_of(vec3 color) { return color.r + color.g + color.b; }

// From the mip level whose faces have this many texels a side.
vec3 coarse_color(vec3 point, int side) { return textureLod(cube, point, round(log2(float(textureSize(cube, 0).x / side)))).rgb; }

// How much of a texel belongs to a source: what stands out from its quarter of the face.
float prominence(int face, vec2 uv, vec3 color) {
    float mean = brightness_of(coarse_color(on_cube(face, 0.5 * floor(2.0 * uv) + 0.25), 2));
    return smoothstep(2.0, 4.0, brightness_of(color) / max(mean, 1e-20));
}
