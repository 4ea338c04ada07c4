// One light of the deferred path. Whoever includes this defines `reflected`.
#define SHADES
#include "light_volume.glsl"

#ifdef FRAGMENT
#include "camera.glsl"
#include "lighting.glsl"
#include "light_sources.glsl"
uniform sampler2D gbuffer0, gbuffer1, gbuffer2, camera_depth_texture;
uniform int light_index;
out vec4 out_light;

vec3 reflected(Surface s, int model, vec4 arriving, vec3 to_eye);

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 albedo = texelFetch(gbuffer0, pixel, 0), specular = texelFetch(gbuffer1, pixel, 0), normal = texelFetch(gbuffer2, pixel, 0);
    float depth = texelFetch(camera_depth_texture, pixel, 0).r;
    Surface s = Surface(albedo.rgb, 1.0, normalize_or_zero(normal.xyz * 2.0 - 1.0), specular.rgb, specular.a, vec3(0), albedo.a);
    vec3 position = world_position(screen_uv(), depth), light = vec3(0);

    vec4 arriving = incidence(lights[light_index], position, s.normal, eye_depth(screen_uv(), depth));
    if (arriving.w > 0.0) light = reflected(s, int(round(normal.a * 3.0)), arriving, towards_eye(position)) * lights[light_index].color;
    out_light = vec4(encode_light(light), 1);
}
#endif
