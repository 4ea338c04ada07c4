// Image. The slope of Buffer A bends the view of the tiles below, and catches the light.
float height_at(vec2 pixel) { return texture(iChannel0, pixel / iResolution.xy).x; }

void mainImage(out vec4 color, vec2 pixel) {
    vec2 slope = vec2(height_at(pixel + vec2(1, 0)) - height_at(pixel - vec2(1, 0)),
                      height_at(pixel + vec2(0, 1)) - height_at(pixel - vec2(0, 1)));
    vec2 below = (pixel + 9.0 * slope) / 30.0, from_middle = abs(fract(below) - 0.5);
    float shade = 0.5 + 0.5 * sin(dot(floor(below), vec2(2.1, 4.7)) * (1.0 + floor(below.y)));
    vec3 tile = mix(vec3(0.04, 0.42, 0.6), vec3(0.1, 0.55, 0.68), shade);
    tile = mix(tile, vec3(0.45, 0.76, 0.82), smoothstep(0.44, 0.49, max(from_middle.x, from_middle.y)));

    float lit = dot(slope, vec2(0.6, -0.8));
    color = vec4(tile * (1.0 + 0.7 * lit) + 0.5 * smoothstep(0.15, 0.6, lit), 1);
}
