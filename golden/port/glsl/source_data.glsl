// A small, bright part of the sky. The layout is that of pipeline/light_data.h.
struct Source {
    vec3 direction;
    float radius;
    vec3 color;
    float taken;
};

const int source_count = 24;  // One for each quarter of each face.
