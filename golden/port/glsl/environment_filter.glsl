// One face of the environment, as a surface of this roughness reflects it: GGX, by importance sampling.
#include "full_screen.glsl"

#ifdef FRAGMENT
#include "camera.glsl"
#include "spiral.glsl"
uniform float roughness;

void main() {
    vec3 normal = normalize(mat3(camera_to_world) * view_position(screen_uv(), 1.0));
    out_color = textureLod(environment_sky, normal, 0);
    if (roughness == 0.0) return;

    vec3 right = normalize(vec3(normal.z, 0, -normal.x));
    float a2 = pow(roughness, 4.0), size = textureSize(environment_sky, 0).x;
    vec4 sum = vec4(0);
    for (int i = 0; i < samples; ++i) {
        float u = (i + 0.5) / samples, n_h2 = (1.0 - u) / mix(1.0, a2, u), n_l = 2.0 * n_h2 - 1.0;
        if (n_l <= 0.0) break;
        float density = a2 / (4.0 * pi * pow(mix(1.0, a2, n_h2), 2.0));
        float texels = 6.0 * size * size / (4.0 * pi * density * samples);
        float level = min(round(0.5 * log2(texels)), textureQueryLevels(environment_sky) - 3);
        sum += vec4(textureLod(environment_sky, mat3(right, cross(normal, right), normal) * on_spiral(i, n_l), level).rgb, 1) * n_l;
    }
    out_color = sum / sum.a;
}
#endif
