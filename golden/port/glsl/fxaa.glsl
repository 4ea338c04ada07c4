#include "full_screen.glsl"

#ifdef FRAGMENT
uniform float threshold, subpixel;

float brightness(vec2 uv) {
    float luminance = saturate(dot(textureLod(main_tex, uv, 0).rgb, vec3(0.299, 0.587, 0.114)));
    return linear ? sqrt(luminance) : luminance;
}

float beside(int x, int y) { return brightness(screen_uv() + vec2(x, y) * texel_size(main_tex)); }

// How many pixels on the edge ends, and how the brightness changes there.
vec2 end_of_edge(vec2 start, vec2 way, float usual, float tolerance) {
    const float distances[] = {1, 2, 3, 4, 5, 6, 7.5, 9.5, 11.5, 15.5, 23.5};
    vec2 end = vec2(0);
    for (int i = 0; i < distances.length() && abs(end.y) <= tolerance; ++i) {
        end = vec2(distances[i], brightness(start + way * distances[i]) - usual);
    }
    return end;
}

void main() {
    float m = beside(0, 0), w = beside(-1, 0), e = beside(1, 0), n = beside(0, -1), s = beside(0, 1);
    float highest = max(m, max(max(w, e), max(n, s))), contrast = highest - min(m, min(min(w, e), min(n, s)));
    out_color = textureLod(main_tex, screen_uv(), 0);
    if (contrast <= threshold * max(highest, 1.0 / 3.0)) return;

    float nw = beside(-1, -1), ne = beside(1, -1), sw = beside(-1, 1), se = beside(1, 1);
    const vec3 weights = vec3(1, 2, 1);
    bool horizontal = dot(abs(vec3(nw, n, ne) + vec3(sw, s, se) - 2.0 * vec3(w, m, e)), weights) >=
                      dot(abs(vec3(nw, w, sw) + vec3(ne, e, se) - 2.0 * vec3(n, m, s)), weights);
    vec2 steps = (horizontal ? vec2(n, s) : vec2(w, e)) - m;
    bool steps_before = abs(steps.x) >= abs(steps.y);
    float rise = steps_before ? steps.x : steps.y;
    vec2 along = (horizontal ? vec2(1, 0) : vec2(0, 1)) * texel_size(main_tex);
    vec2 across = (texel_size(main_tex) - along) * (steps_before ? -1.0 : 1.0);

    vec2 on_edge = screen_uv() + 0.5 * across;
    float usual = brightness(on_edge);
    vec2 back = end_of_edge(on_edge, -along, usual, abs(rise) / 4.0), ahead = end_of_edge(on_edge, along, usual, abs(rise) / 4.0);
    vec2 nearer = back.x < ahead.x ? back : ahead;
    float coverage = nearer.y * rise > 0.0 ? 0.5 - (nearer.x - 0.5) / (back.x + ahead.x - 1.0) : 0.0;

    float lone = smoothstep(0.0, 1.0, abs((2.0 * (w + e + n + s) + nw + ne + sw + se) / 12.0 - m) / contrast);
    out_color = textureLod(main_tex, screen_uv() + across * max(coverage, lone * lone * subpixel), 0);
}
#endif
