// The properties of each layer, with the defaults of its glTF extension, and what they come to at a point.
#pragma once

#include "pipeline/shaders/layers/layered_surface.h"
#include "pipeline/shaders/layers/thin_film.h"
#include "pipeline/shaders/metallic_roughness.h"

namespace tessera {
inline namespace TESSERA_ISA {

/// Reads maps at a point, each with its own uv set.
struct MapReader {
    const MetallicRoughness& material;
    const SurfacePoint& at;

    const Vec2& uv(PbrMap map) const { return material.uv_of(map, at); }
    Vec4 operator()(const Texture& texture, PbrMap map) const { return texture.sample(uv(map)); }
};

/// KHR_materials_ior and KHR_materials_specular.
struct DielectricProperties {
    float ior = 1.5f, specular = 1;
    Vec3f color{1, 1, 1};
    Texture specular_map, color_map;

    static void declare(Properties<DielectricProperties>& properties) {
        using Self = DielectricProperties;
        properties.add("ior", &Self::ior, "The index of refraction; with 0, specular_color is the reflectance")
            .range(0);
        properties.add("specular", &Self::specular, "How much of a dielectric's highlight there is").range(0, 1);
        properties.add("specular_map", &Self::specular_map, "Alpha multiplies it");
        properties.add("specular_color", &Self::color, "Multiplies its head-on reflectance").color();
        properties.add("specular_color_map", &Self::color_map, "So does this");
    }

    Fresnel at(const MapReader& read) const {
        const Float amount = read(specular_map, "specular_map").w * specular;
        const Vec3 tint = read(color_map, "specular_color_map").rgb() * color;
        return {min(tint * reflectance_between(ior, 1.0f), 1.0f) * amount, Vec3(amount)};
    }
};

/// KHR_materials_clearcoat.
struct CoatProperties {
    float amount = 0, roughness = 0, bump_scale = 1;
    Texture amount_map, roughness_map, bump_map;

    static void declare(Properties<CoatProperties>& properties) {
        using Self = CoatProperties;
        properties.add("clearcoat", &Self::amount, "How much of a clear coat lies on top").range(0, 1);
        properties.add("clearcoat_map", &Self::amount_map, "Red multiplies it").data();
        properties.add("clearcoat_roughness", &Self::roughness, "Its roughness").range(0, 1);
        properties.add("clearcoat_roughness_map", &Self::roughness_map, "Green multiplies that").data();
        properties.add("clearcoat_bump_map", &Self::bump_map, "Its own normal map").normal_map();
        properties.add("clearcoat_bump_scale", &Self::bump_scale, "Scales that map's x and y");
    }

    std::optional<Coat> at(const MapReader& read, const Vec3& to_eye) const {
        if (amount == 0) return std::nullopt;
        const Vec3 normal = read.at.bumped_normal(bump_map, read.uv("clearcoat_bump_map"), bump_scale);
        const Float fresnel = mix(dielectric_reflectance, 1.0f, grazing_weight(abs(dot(normal, to_eye))));
        return Coat{normal, read(roughness_map, "clearcoat_roughness_map").y * roughness,
                    read(amount_map, "clearcoat_map").x * amount * fresnel};
    }
};

/// KHR_materials_sheen.
struct SheenProperties {
    Vec3f color{0, 0, 0};
    float roughness = 0;
    Texture color_map, roughness_map, albedos;

    static void declare(Properties<SheenProperties>& properties) {
        using Self = SheenProperties;
        properties.add("sheen_color", &Self::color, "Of the fibres that stand up from cloth").color();
        properties.add("sheen_color_map", &Self::color_map, "Multiplies it");
        properties.add("sheen_roughness", &Self::roughness, "How far they lean").range(0, 1);
        properties.add("sheen_roughness_map", &Self::roughness_map, "Alpha multiplies that");
        properties.add("sheen_albedos", &Self::albedos, "A table of how much they reflect in all").automatic();
    }

    std::optional<Sheen> at(const MapReader& read, const Float& n_v) const {
        if (color == Vec3f()) return std::nullopt;
        const Float own = read(roughness_map, "sheen_roughness_map").w * roughness;
        return Sheen{read(color_map, "sheen_color_map").rgb() * color, own, sheen_masking(n_v, sheen_alpha(own)),
                     albedos.sample_level(integral_table_uv(n_v, own), 0).x};
    }
};

/// KHR_materials_iridescence.
struct FilmProperties {
    float amount = 0, ior = 1.3f, thinnest = 100, thickest = 400;
    Texture amount_map, thickness_map;

    static void declare(Properties<FilmProperties>& properties) {
        using Self = FilmProperties;
        properties.add("iridescence", &Self::amount, "How much of a thin film colours the highlight").range(0, 1);
        properties.add("iridescence_map", &Self::amount_map, "Red multiplies it").data();
        properties.add("iridescence_ior", &Self::ior, "The film's index of refraction").range(1);
        properties.add("iridescence_thinnest", &Self::thinnest, "In nanometres, where its map's green is 0").range(0);
        properties.add("iridescence_thickest", &Self::thickest, "Where that is 1, or there is no map").range(0);
        properties.add("iridescence_thickness_map", &Self::thickness_map, "That map").data();
    }

    void lay_over(Fresnel& dielectric, Fresnel& metal, const MapReader& read, const Float& n_v) const {
        if (amount == 0) return;
        const Float nanometres = mix(thinnest, thickest, read(thickness_map, "iridescence_thickness_map").y);
        const Float share = select(nanometres > 0, read(amount_map, "iridescence_map").x * amount, 0);
        for (Fresnel* base : {&dielectric, &metal}) {
            const Vec3 film = thin_film_reflectance(ior, nanometres, base->head_on, n_v);
            *base = {mix(base->head_on, film, share), mix(base->grazing, film, share)};
        }
    }
};

/// KHR_materials_anisotropy.
struct GrooveProperties {
    float strength = 0, rotation = 0;
    Texture map;

    static void declare(Properties<GrooveProperties>& properties) {
        using Self = GrooveProperties;
        properties.add("anisotropy", &Self::strength, "How far the highlight stretches along the tangent").range(0, 1);
        properties.add("anisotropy_rotation", &Self::rotation, "Turns that counter-clockwise, in degrees");
        properties.add("anisotropy_map", &Self::map, "Red and green give a direction, and blue multiplies the stretch")
            .normal_map();
    }

    std::optional<Grooves> at(const MapReader& read, const Surface& surface) const {
        if (strength == 0) return std::nullopt;
        const Vec4 texel = read(map, "anisotropy_map");
        const Vec2 given = select(texel.x == 0.5f && texel.y == 0.5f, Vec2(Vec2f{1, 0}), texel.xy() * 2.0f - 1.0f);
        const auto [sine, cosine] = sin_cos(radians(rotation));
        const Vec3 turned{given.x * cosine - given.y * sine, given.x * sine + given.y * cosine, 0};
        // The tangents are the normal map's, unless this map has a place of its own.
        const Vec2 uv = map.size() != Vec2i{1, 1} ? SurfacePoint::on_image(map, read.uv("anisotropy_map"))
                                                  : SurfacePoint::on_image(read.material.bump_map, read.uv("bump_map"));
        const Vec3 across = normalize_or_zero(cross(surface.normal, read.at.from_tangent_space(turned, uv)));
        // Without tangents or uvs there is no direction, so any will do for a round lobe.
        const Mask has_direction = dot(across, across) > 0.5f;
        const Vec3 usable = select(has_direction, across, normalize_or_zero(cross(surface.normal, Vec3f{1, 2, 3})));
        const Float alpha = ggx_alpha(surface.roughness), stretch = select(has_direction, texel.z * strength, 0);
        return Grooves{
            {cross(usable, surface.normal), usable, surface.normal, mix(alpha, 1.0f, stretch * stretch), alpha}};
    }
};

/// KHR_materials_diffuse_transmission, _transmission, _volume and _dispersion.
struct PassageProperties {
    float scattered = 0, straight = 0, thickness = 0, attenuation_distance = 0, dispersion = 0;
    Vec3f scattered_color{1, 1, 1}, attenuation_color{1, 1, 1};
    Texture scattered_map, scattered_color_map, straight_map, thickness_map;

    static void declare(Properties<PassageProperties>& properties) {
        using Self = PassageProperties;
        properties.add("diffuse_transmission", &Self::scattered, "How much of the matte light leaves on the far side")
            .range(0, 1);
        properties.add("diffuse_transmission_map", &Self::scattered_map, "Alpha multiplies it");
        properties.add("diffuse_transmission_color", &Self::scattered_color, "The colour of that light").color();
        properties.add("diffuse_transmission_color_map", &Self::scattered_color_map, "Multiplies it");
        properties.add("transmission", &Self::straight, "How much of what lies behind shows through").range(0, 1);
        properties.add("transmission_map", &Self::straight_map, "Red multiplies it").data();
        properties.add("thickness", &Self::thickness, "In the object's own units; 0 is a thin wall").range(0);
        properties.add("thickness_map", &Self::thickness_map, "Green multiplies it").data();
        properties.add("attenuation_color", &Self::attenuation_color, "What white light turns into within").color();
        properties.add("attenuation_distance", &Self::attenuation_distance, "After this far in the world; 0 for never")
            .range(0);
        properties.add("dispersion", &Self::dispersion, "How far refraction parts the colours: 20 / Abbe's number")
            .range(0);
    }

    /// How far light goes within it, in the world.
    Float depth_at(const MapReader& read, const Mat4f& object_to_world) const {
        if (thickness == 0) return 0;
        const auto& [x, y, z, origin] = object_to_world.column;
        const float scale = (length(x.xyz()) + length(y.xyz()) + length(z.xyz())) / 3;
        return read(thickness_map, "thickness_map").y * (thickness * scale);
    }

    /// Takes their shares from the surface's matte part, for what passes through.
    void open(LayeredSurface& surface, const MapReader& read, const Float& metal, const Float& depth) const {
        const Vec3 survives =
            attenuation_distance > 0 ? pow(Vec3(attenuation_color), depth / attenuation_distance) : Vec3(1);
        Float opaque = 1;
        if (straight > 0) {
            opaque = 1 - read(straight_map, "transmission_map").x * straight;
            surface.clear = surface.matte * survives * (1 - opaque);
            surface.matte *= opaque;
        }
        if (scattered > 0) {
            const Float share = read(scattered_map, "diffuse_transmission_map").w * scattered;
            surface.translucent = read(scattered_color_map, "diffuse_transmission_color_map").rgb() * scattered_color *
                                  survives * (share * opaque * (1 - metal));
            surface.matte *= 1 - share;
        }
    }
};

}  // namespace TESSERA_ISA
}  // namespace tessera
