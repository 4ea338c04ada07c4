// Skies. Each is drawn as one triangle at the far plane, so it shows only where no depth was written.
#include <tessera/pipeline/light_data.h>
#include <tessera/pipeline/shader_inputs.h>

#include "pipeline/shaders/stage_shaders.h"

namespace tessera {
namespace {

/// `Dome` has `Vec3 radiance(const Vec3& direction) const`.
template <class Dome>
struct Sky : FullScreenShader {
    Dome dome;
    CameraInputs camera;

    static void declare(Properties<Sky>& properties) {
        properties.include(&Sky::dome);
        properties.include(&Sky::camera);
    }

    Vec4 fragment(const Fragment& at, const Varyings& /*in*/) const {
        const Vec3 ray = camera.view_ray(at.screen_uv);
        return {dome.radiance(normalize(transform_direction(camera.camera_to_world, ray))), 1};
    }
};

struct Gradient {
    Vec3f zenith{0.1f, 0.25f, 0.6f}, horizon{0.65f, 0.75f, 0.85f}, ground{0.15f, 0.14f, 0.13f};
    float exponent = 0.5f;

    static void declare(Properties<Gradient>& properties) {
        properties.add("zenith", &Gradient::zenith, "The colour straight up").color();
        properties.add("horizon", &Gradient::horizon, "The colour at the horizon").color();
        properties.add("ground", &Gradient::ground, "The colour straight down").color();
        properties.add("exponent", &Gradient::exponent, "Of the height's sine; less keeps the horizon's colour lower")
            .range(0.01, 100);
    }

    Vec3 radiance(const Vec3& direction) const {
        return mix(horizon, select(direction.y < 0, Vec3(ground), Vec3(zenith)), pow(abs(direction.y), exponent));
    }
};

struct Photographed {
    Vec3f tint{1, 1, 1};
    float exposure = 1, rotation = 0;

    static void declare(Properties<Photographed>& properties) {
        properties.add("tint", &Photographed::tint, "Multiplies the texture").color();
        properties.add("exposure", &Photographed::exposure, "So does this").range(0);
        properties.add("rotation", &Photographed::rotation, "Turns the sky about y, in degrees");
    }

    Vec3 unturned(const Vec3& direction) const {
        if (rotation == 0) return direction;
        const auto [sine, cosine] = sin_cos(rotation * (pi / 180));
        return {direction.x * cosine - direction.z * sine, direction.y, direction.x * sine + direction.z * cosine};
    }
};

struct Cube : Photographed {
    TextureCube texture;
    Mat4f orientation;

    static void declare(Properties<Cube>& properties) {
        properties.add("texture", &Cube::texture, "A cube map").otherwise(DefaultTexture::gray);
        properties.inherit<Photographed>();
        properties.add("orientation", &Cube::orientation, "From the world to the cube's own axes").from("");
    }

    Vec3 radiance(const Vec3& direction) const {
        return texture.sample(transform_direction(orientation, unturned(direction))).rgb() * (tint * exposure);
    }
};

struct Panorama : Photographed {
    Texture texture;

    static void declare(Properties<Panorama>& properties) {
        properties.add("texture", &Panorama::texture, "Longitude along u and latitude along v, with -z in the middle")
            .otherwise(DefaultTexture::gray);
        properties.inherit<Photographed>();
    }

    Vec3 radiance(const Vec3& turned) const {
        const Vec3 direction = unturned(turned);
        const Vec2 uv{atan2(direction.x, -direction.z) / (2 * pi) + 0.5f,
                      atan2(length(direction.xz()), direction.y) / pi};
        // u jumps by one at the seam, which is no reason for the smallest mip level. Nor do the poles wrap to each
        // other.
        const auto seamless = [](const Vec2& change) { return Vec2{change.x - round(change.x), change.y}; };
        const float half_texel = texture.texel_size().y / 2;
        return texture
                   .sample_grad({uv.x, clamp(uv.y, half_texel, 1 - half_texel)}, seamless(ddx(uv)), seamless(ddy(uv)))
                   .rgb() *
               (tint * exposure);
    }
};

/// Single scattering by air (Rayleigh) and haze (Mie). In a layered atmosphere its integral along a ray has a closed
/// form (Chandrasekhar, "Radiative Transfer", 1950), into which the Earth's curve enters through the air mass.
struct Procedural {
    float sun_size = 0.04f, atmosphere_thickness = 1, exposure = 1.3f;
    Vec3f tint{0.5f, 0.5f, 0.5f}, ground{0.11f, 0.1f, 0.09f};
    StructuredBuffer<LightData> lights;

    static void declare(Properties<Procedural>& properties) {
        properties.add("sun_size", &Procedural::sun_size, "The disc's radius, in radians").range(0, 1);
        properties.add("atmosphere_thickness", &Procedural::atmosphere_thickness, "1 is the Earth's").range(0, 5);
        properties.add("tint", &Procedural::tint, "More of a colour scatters more of it; 0.5 is neutral").color();
        properties.add("ground", &Procedural::ground, "The albedo below the horizon").color();
        properties.add("exposure", &Procedural::exposure, "Multiplies it all").range(0);
        properties.add("lights", &Procedural::lights, "The first directional one is the sun").automatic();
    }

    /// The way through a shell of air, over its thickness, from the sine of the height above the horizon.
    static Float air_mass(const Float& height) {
        constexpr float radius = 200;  // In thicknesses.
        const Float reach = height * radius;
        return sqrt(reach * reach + 2 * radius + 1) - reach;
    }

    Vec3 radiance(const Vec3& direction) const {
        const auto* sun = std::find_if(lights.begin(), lights.end(),
                                       [](const LightData& light) { return light.is(LightType::directional); });
        const Vec3f to_sun = sun != lights.end() ? -sun->direction : Vec3f{0, 1, 0},
                    sunlight = sun != lights.end() ? sun->color : Vec3f(1);

        // Optical depths straight up, at 680, 550 and 440 nm.
        const Vec3f air = Vec3f{0.046f, 0.108f, 0.265f} * (tint + 0.5f) * atmosphere_thickness;
        const float haze = 0.012f * atmosphere_thickness;
        const Vec3f extinction = air + haze;
        const Float view_mass = air_mass(max(direction.y, 0.0f)), sun_mass = air_mass(to_sun.y);
        const Vec3 sun_survives = exp(-extinction * sun_mass), view_survives = exp(-extinction * view_mass);

        // The mean, along the ray, of what survives both ways. Where the masses are equal that is the limit.
        const Vec3 gap = extinction * (view_mass - sun_mass);
        const Vec3 survives = each_component(
            [](const Float& g, const Float& from_sun, const Float& from_view) {
                return select(abs(g) < 0.01f, (from_sun + from_view) * 0.5f, (from_sun - from_view) / g);
            },
            gap, sun_survives, view_survives);

        constexpr float forward = 0.8f;  // Henyey and Greenstein's g.
        const Float cosine = dot(direction, to_sun), spread = 1 + forward * forward - 2 * forward * cosine;
        const Vec3 scattering =
            air * (0.75f * (1 + cosine * cosine)) + haze * (1 - forward * forward) / (spread * sqrt(spread));
        constexpr float sky_gain = 0.9f, disc_gain = 20;
        const Float disc = 1 - smoothstep(0, max(sun_size, 1e-6f), length(direction - to_sun));
        const Vec3 sky = scattering * view_mass * survives * sky_gain + view_survives * (disc * disc * disc_gain);

        const Vec3 land = ground * sun_survives * saturate(to_sun.y * 0.8f + 0.2f);
        return mix(sky, land, smoothstep(0, 0.02f, -direction.y)) * (sunlight * exposure);
    }
};

template <class Dome>
std::shared_ptr<const Shader> sky_shader(const char* name, const char* help) {
    return make_shader(make_program<Sky<Dome>>(name), help, {.cull = Cull::none, .depth_write = false},
                       queue::last_opaque);
}

}  // namespace

std::shared_ptr<const Shader> gradient_sky_shader() {
    return sky_shader<Gradient>("gradient_sky", "A sky of three colours");
}
std::shared_ptr<const Shader> cube_sky_shader() { return sky_shader<Cube>("cube_sky", "A sky from a cube map"); }
std::shared_ptr<const Shader> panorama_sky_shader() {
    return sky_shader<Panorama>("panorama_sky", "A sky from an equirectangular image");
}
std::shared_ptr<const Shader> procedural_sky_shader() {
    return sky_shader<Procedural>("procedural_sky", "A sky of scattered sunlight, lit by the first directional light");
}

}  // namespace tessera
