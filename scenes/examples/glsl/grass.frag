#version 430
// Lights a thin blade from either side, in the shadows of the scene's first light.
in Blade {
    vec3 world, normal, albedo;
    float rise;
} blade;
out vec4 color;

// The frame fills all of these. The structs begin as those in pipeline/light_data.h do.
struct Light { vec4 position, direction, color; };
struct ShadowView { mat4 view_projection; };
layout(std430) readonly buffer lights { Light sun; };
layout(std430) readonly buffer shadow_views { ShadowView cascade; };
uniform sampler2DArrayShadow shadow_maps;
uniform vec3 camera_position, ambient, fog_color;
uniform float fog_start, fog_end;

float sunlight(vec3 world) {
    vec4 place = cascade.view_projection * vec4(world, 1);
    return texture(shadow_maps, vec4(place.xy * 0.5 + 0.5, 0, place.z));
}

void main() {
    vec3 to_sun = -sun.direction.xyz, to_eye = normalize(camera_position - blade.world);
    vec3 normal = faceforward(normalize(blade.normal), -to_eye, blade.normal);
    float facing = dot(normal, to_sun);
    // Light that comes through a blade is yellower than what it reflects.
    vec3 reflected = blade.albedo * (0.25 + (facing > 0.0 ? vec3(facing) : -facing * vec3(0.95, 0.9, 0.35)));
    reflected += 0.06 * pow(max(dot(normal, normalize(to_sun + to_eye)), 0.0), 24.0);

    vec3 lit = reflected * sun.color.rgb * sunlight(blade.world + 0.02 * to_sun) +
               blade.albedo * ambient * mix(0.45, 1.7, blade.rise);
    float haze = clamp((distance(camera_position, blade.world) - fog_start) / (fog_end - fog_start), 0.0, 1.0);
    color = vec4(mix(lit, fog_color, haze), 1);
}
