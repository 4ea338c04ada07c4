// fog_mode is a constant: 0 for none, 1 linear, 2 exponential, 3 exponential squared.
uniform vec3 fog_color;
uniform float fog_start, fog_end, fog_density;

vec3 apply_fog(vec3 rgb, float eye_depth) {
    if (fog_mode == 0) return rgb;
    float thickness = fog_density * eye_depth;
    float clear = fog_mode == 1 ? (fog_end - eye_depth) / (fog_end - fog_start)
                                : exp(fog_mode == 2 ? -thickness : -thickness * thickness);
    return mix(fog_color, rgb, clamp(clear, 0.0, 1.0));
}
