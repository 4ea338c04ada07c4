#include "sky.glsl"

#ifdef FRAGMENT
#include "light_data.glsl"
uniform float sun_size, atmosphere_thickness;
uniform vec3 ground;

// The way through the air, in thicknesses of it, on a planet whose radius is 200 of those.
float air_mass(float height) { return sqrt(40000.0 * height * height + 401.0) - 200.0 * height; }

vec3 radiance(vec3 direction) {
    vec3 to_sun = vec3(0, 1, 0), sunlight = vec3(1);
    for (int i = light_count - 1; i >= 0; --i) {
        if (!is(lights[i], directional)) continue;
        to_sun = -lights[i].direction;
        sunlight = lights[i].color;
    }

    vec3 air = vec3(0.046, 0.108, 0.265) * (tint + 0.5) * atmosphere_thickness;
    float haze = 0.012 * atmosphere_thickness, view_mass = air_mass(max(direction.y, 0.0));
    vec3 view_depth = (air + haze) * view_mass, sun_depth = (air + haze) * air_mass(to_sun.y);
    vec3 from_view = exp(-view_depth), from_sun = exp(-sun_depth), gap = view_depth - sun_depth;
    vec3 survives = mix((from_sun - from_view) / gap, (from_sun + from_view) / 2.0, lessThan(abs(gap), vec3(0.01)));

    // Rayleigh's phase function, and Henyey and Greenstein's with g = 0.8.
    float cosine = dot(direction, to_sun), spread = 1.64 - 1.6 * cosine;
    vec3 scattering = air * 0.75 * (1.0 + cosine * cosine) + haze * 0.36 / (spread * sqrt(spread));
    float disc = 1.0 - smoothstep(0.0, max(sun_size, 1e-6), distance(direction, to_sun));

    vec3 sky = 0.9 * scattering * view_mass * survives + 20.0 * disc * disc * from_view;
    vec3 land = ground * from_sun * saturate(0.8 * to_sun.y + 0.2);
    return mix(sky, land, smoothstep(0.0, 0.02, -direction.y)) * sunlight * exposure;
}
#endif
