// Light that comes from all around: the even ambient light, and the environment.
#pragma once

#include <tessera/pipeline/environment_light.h>

namespace tessera {
inline namespace TESSERA_ISA {

template <LightingModel model, bool lit_by_environment = model == LightingModel::metallic_roughness>
struct AmbientInputs {
    Vec3f ambient;
    EnvironmentLight environment;

    static void declare(Properties<AmbientInputs>& properties) {
        properties.add("ambient", &AmbientInputs::ambient, "The ambient light").automatic();
        if (lit_by_environment) properties.include(&AmbientInputs::environment);
    }

    /// What a surface shows without any light source. `to_eye()` is called only if it is needed.
    template <class ToEye>
    Vec3 glow(const Surface& surface, ToEye to_eye) const {
        constexpr bool is_glossy = model == LightingModel::metallic_roughness;
        Vec3 reflected =
            ambient * (is_glossy ? surface.albedo * (1 - dielectric_reflectance) + surface.specular : surface.albedo);
        if constexpr (lit_by_environment) {
            if (environment.exists()) {
                reflected += is_glossy ? environment.by_metallic_roughness(surface, to_eye())
                                       : environment.by_blinn_phong(surface, to_eye());
            }
        }
        return surface.emission + reflected * surface.occlusion;
    }
};

/// A surface's description may ask for the environment with `static constexpr bool lit_by_environment = true`.
template <class Description>
using AmbientInputsOf = AmbientInputs < Description::model,
      Description::model == LightingModel::metallic_roughness || requires {
    requires Description::lit_by_environment;
}
> ;

}  // namespace TESSERA_ISA
}  // namespace tessera
