uniform samplerCube environment_sky;

// The point with this number on a golden spiral about z, at a height.
vec3 on_spiral(int number, float height) {
    float angle = mod(2.3999632 * number, 2.0 * pi);
    return vec3(vec2(cos(angle), sin(angle)) * sqrt(saturate(1.0 - height * height)), height);
}
