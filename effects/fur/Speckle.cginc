// Value noise in 0..1, with one random height at each whole point.

float SpeckleHeight(int2 corner) {
    uint bits = asuint(corner.x) * 0x9e3779b1u + asuint(corner.y) * 0x85ebca77u;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    bits = (bits ^ bits >> 12) * 0x297a2d39u;
    return (bits >> 8) / 16777216.0;
}

float Speckle(float2 place) {
    int2 cell = (int2)floor(place);
    float2 t = smoothstep(0, 1, place - cell);
    return lerp(lerp(SpeckleHeight(cell), SpeckleHeight(cell + int2(1, 0)), t.x),
                lerp(SpeckleHeight(cell + int2(0, 1)), SpeckleHeight(cell + int2(1, 1)), t.x), t.y);
}
