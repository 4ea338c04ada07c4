// Light that comes from all around: the even ambient light and, for metallic-roughness, the environment.
#pragma once

#include <tessera/pipeline/lighting.h>

namespace tessera {
inline namespace TESSERA_ISA {

/// The spherical harmonics of the first three bands, without their constant factors.
inline std::array<Float, harmonic_count> harmonics_at(const Vec3& d) {
    return {1, d.x, d.y, d.z, d.x * d.y, d.y * d.z, d.z * d.x, 3 * d.z * d.z - 1, d.x * d.x - d.y * d.y};
}

/// The matte part is from Ramamoorthi and Hanrahan, "An Efficient Representation for Irradiance Environment Maps"
/// (2001). The glossy part is the split sum of Karis, "Real Shading in Unreal Engine 4" (2013), with his later fit.
struct Environment {
    TextureCube map;
    StructuredBuffer<Vec4f> harmonics;

    static void declare(Properties<Environment>& properties) {
        properties.add("environment_map", &Environment::map, "Its mip levels are ever rougher reflections").automatic();
        properties.add("environment_harmonics", &Environment::harmonics, "Its light on a matte surface").automatic();
    }

    bool exists() const { return harmonics.size() >= harmonic_count; }

    Vec3 reflected(const Surface& surface, const Vec3& to_eye) const {
        const auto basis = harmonics_at(surface.normal);
        Vec3 matte;
        for (int k = 0; k < harmonic_count; ++k) matte += harmonics.begin()[k].rgb() * basis[k];
        const Vec3 glossy =
            map.sample_level(reflect(-to_eye, surface.normal), surface.roughness * roughest_environment_level).rgb();

        const Vec4 fit = surface.roughness * Vec4f{-1, -0.0275f, -0.572f, 0.022f} + Vec4f{1, 0.0425f, 1.04f, -0.04f};
        const Float grazing =
            1.04f * (min(fit.x * fit.x, exp2(-9.28f * abs(dot(surface.normal, to_eye)))) * fit.x + fit.y);
        const Vec3 reflectance = surface.specular * (fit.z - grazing) + (fit.w + grazing);
        return glossy * reflectance + max(matte, 0.0f) * surface.albedo * (1.0f - reflectance);
    }
};

template <LightingModel model>
struct AmbientInputs {
    static constexpr bool reflects_environment = model == LightingModel::metallic_roughness;
    Vec3f ambient;
    Environment environment;

    static void declare(Properties<AmbientInputs>& properties) {
        properties.add("ambient", &AmbientInputs::ambient, "The ambient light").automatic();
        if (reflects_environment) properties.include(&AmbientInputs::environment);
    }

    /// What a surface shows without any light source. `to_eye()` is called only if it is needed.
    template <class ToEye>
    Vec3 glow(const Surface& surface, ToEye to_eye) const {
        if constexpr (!reflects_environment) {
            return surface.emission + ambient * surface.albedo * surface.occlusion;
        } else {
            Vec3 reflected = ambient * (surface.albedo * (1.0f - surface.specular) + surface.specular);
            if (environment.exists()) reflected += environment.reflected(surface, to_eye());
            return surface.emission + reflected * surface.occlusion;
        }
    }
};

}  // namespace TESSERA_ISA
}  // namespace tessera
