// Whoever includes this defines `radiance`.
#include "full_screen.glsl"

#ifdef FRAGMENT
#include "camera.glsl"
vec3 radiance(vec3 direction);

// For the skies that are images.
uniform vec3 tint;
uniform float exposure, rotation;

vec3 unturned(vec3 direction) {
    float c = cos(radians(rotation)), s = sin(radians(rotation));
    return rotation == 0.0 ? direction : mat3(c, 0, s, 0, 1, 0, -s, 0, c) * direction;
}

void main() {
    vec3 ray = view_ray(screen_uv());
    out_color = vec4(radiance(normalize(mat3(camera_to_world) * ray)), 1);
}
#endif
