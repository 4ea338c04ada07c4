#version 430
// Moves the brightness that the eye is used to towards the picture's. The buffer Eye is persistent.
#include "histogram.glsl"
layout(local_size_x = 1) in;

layout(std430) readonly buffer Histogram { uint counts[bin_count]; };
layout(std430) buffer Eye { float adapted_stops; };
uniform float speed, time_step;
uniform int frame_number;

// The darkest fifth and the brightest tenth are left out, so that no lamp or dark corner sways the mean.
const vec2 counted = vec2(0.2, 0.9);

void main() {
    float total = 0.0;
    for (int bin = 0; bin < bin_count; ++bin) total += float(counts[bin]);

    float below = 0.0, mean = 0.0;
    for (int bin = 0; bin < bin_count; ++bin) {
        float above = below + float(counts[bin]) / total;
        mean += stops_of(bin) * (clamp(above, counted.x, counted.y) - clamp(below, counted.x, counted.y));
        below = above;
    }
    mean /= counted.y - counted.x;
    adapted_stops = frame_number == 0 ? mean : mix(mean, adapted_stops, exp(-speed * time_step));
}
