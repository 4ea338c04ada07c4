#version 330 core
// Metal under a thin film. Light from the film's two faces interferes, differently for each wavelength.
#include "noise.glsl"
#include "studio.glsl"

uniform vec2 thickness;  // The least and the most, in nanometres.
uniform float time;

void main() {
    vec3 n = normalize(normal), to_eye = normalize(camera_position - world);
    float facing = dot(n, to_eye), within_film = sqrt(1.0 - (1.0 - facing * facing) / (1.4 * 1.4));
    float path = 2.0 * 1.4 * within_film * mix(thickness.x, thickness.y, noise(local * 2.5 + 0.2 * time));
    vec3 tint = vec3(0.68, 0.62, 0.66) + 0.26 * cos(6.2832 * path / vec3(630, 540, 460));
    color = vec4(fresnel(tint * tint, facing) * (0.6 * studio(reflect(-to_eye, n), 0.08) + 0.22 * matte_light(n)), 1);
}
