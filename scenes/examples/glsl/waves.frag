// Buffer A. Red is the water's height and green its speed. iChannel0 is this buffer, as the last frame left it.
vec2 water_at(vec2 pixel) { return texture(iChannel0, pixel / iResolution.xy).xy; }

void mainImage(out vec4 water, vec2 pixel) {
    vec2 own = water_at(pixel);
    float around = water_at(pixel + vec2(1, 0)).x + water_at(pixel - vec2(1, 0)).x + water_at(pixel + vec2(0, 1)).x +
                   water_at(pixel - vec2(0, 1)).x;
    float speed = 0.995 * (own.y + 0.45 * (around - 4.0 * own.x));

    // Every 16 frames a drop lands, and the surface there bobs for a while.
    for (int drop = max(iFrame / 16 - 2, 0); drop <= iFrame / 16; ++drop) {
        vec2 center = (0.1 + 0.8 * fract(float(drop) * vec2(0.7549, 0.5698) + 0.35)) * iResolution.xy;
        float age = float(iFrame - 16 * drop), away = distance(pixel, center);
        speed += 0.25 * cos(age * 0.35) * (1.0 - age / 48.0) * exp(-away * away / 10.0);
    }
    water = vec4(own.x + speed, speed, 0, 1);
}
