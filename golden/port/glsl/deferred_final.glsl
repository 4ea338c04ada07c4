#include "full_screen.glsl"

#ifdef FRAGMENT
#include "camera.glsl"
#include "fog.glsl"
uniform sampler2D encoded_light, camera_depth_texture;

// With HDR the light is already in the target, and the fog is blended over it.
void main() {
    float distance = eye_depth(screen_uv(), texture(camera_depth_texture, screen_uv()).r);
    if (camera_hdr) {
        out_color = vec4(fog_color, 1.0 - fog_visibility(distance));
    } else {
        vec4 encoded = texture(encoded_light, screen_uv());
        out_color = vec4(apply_fog(-log2(max(encoded.rgb, 0.5 / 1023.0)), distance), encoded.a);
    }
}
#endif
