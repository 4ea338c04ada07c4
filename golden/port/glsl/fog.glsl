// fog_mode is 0 for none, 1 for linear, 2 for exponential and 3 for exponential squared.
uniform vec3 fog_color;
uniform float fog_start, fog_end, fog_density;

float fog_visibility(float eye_depth) {
    float thickness = fog_density * eye_depth;
    if (fog_mode == 1) return saturate((fog_end - eye_depth) / (fog_end - fog_start));
    return fog_mode == 0 ? 1.0 : saturate(exp(fog_mode == 2 ? -thickness : -thickness * thickness));
}

vec3 apply_fog(vec3 rgb, float eye_depth) { return fog_mode == 0 ? rgb : mix(fog_color, rgb, fog_visibility(eye_depth)); }
