#version 430
// Draws the histogram in a corner, with a line at the brightness that the eye is used to.
#include "histogram.glsl"
in vec2 uv;
out vec4 color;

uniform sampler2D main_tex;
layout(std430) readonly buffer Histogram { uint counts[bin_count]; };
layout(std430) readonly buffer Eye { float adapted_stops; };

void main() {
    color = texture(main_tex, uv);
    vec2 on_chart = (uv - vec2(0.675, 0.04)) / vec2(0.3, 0.15);
    if (on_chart != clamp(on_chart, 0.0, 0.9999)) return;

    float bin = on_chart.x * float(bin_count), height = sqrt(float(counts[int(bin)]) / 3000.0);
    color.rgb = mix(color.rgb * 0.15, vec3(0.8), clamp((height - on_chart.y) * 50.0, 0.0, 1.0));
    color.rgb = mix(vec3(1, 0.3, 0.02), color.rgb, smoothstep(0.2, 0.6, abs(bin - bin_of(adapted_stops))));
}
