// The spherical harmonics of the first three bands, without their constant factors.
float[9] harmonics_at(vec3 d) {
    return float[9](1.0, d.x, d.y, d.z, d.x * d.y, d.y * d.z, d.z * d.x, 3.0 * d.z * d.z - 1.0, d.x * d.x - d.y * d.y);
}
