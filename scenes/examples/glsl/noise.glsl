// Smooth noise from an integer hash, which unlike one made of sines is the same on every GPU.

float random_at(ivec3 cell) {
    uvec3 c = uvec3(cell);
    uint h = c.x * 0x9e3779b1u ^ c.y * 0x85ebca77u ^ c.z * 0xc2b2ae3du;
    h = (h ^ h >> 15) * 0x2c1b3c6du;
    h = (h ^ h >> 12) * 0x297a2d39u;
    return float(h >> 8) / 16777216.0;
}

// From 0 to 1, in one of many unrelated layers.
float noise(vec2 p, int layer) {
    ivec3 cell = ivec3(floor(p), layer);
    vec2 t = smoothstep(0.0, 1.0, fract(p));
    return mix(mix(random_at(cell), random_at(cell + ivec3(1, 0, 0)), t.x),
               mix(random_at(cell + ivec3(0, 1, 0)), random_at(cell + ivec3(1, 1, 0)), t.x), t.y);
}

float noise(vec3 p) {
    int layer = int(floor(p.z));
    return mix(noise(p.xy, layer), noise(p.xy, layer + 1), smoothstep(0.0, 1.0, fract(p.z)));
}

float fractal(vec3 p) {
    const mat3 turn = mat3(2, 2, -1, -1, 2, 2, 2, -1, 2) / 3.0;
    float sum = 0.0;
    for (float weight = 0.5; weight > 0.04; weight *= 0.5) {
        sum += weight * noise(p);
        p = turn * p * 2.1;
    }
    return sum / 0.9375;
}
