// Lights and shadow maps as shaders read them, in world space. The layouts are also those of GLSL's std430.
#pragma once

#include <tessera/pipeline/scene.h>

namespace tessera {

/// The environment's mip level for a roughness of 1, and how many spherical harmonics hold its matte light.
inline constexpr int roughest_environment_level = 4, harmonic_count = 9;
/// GGX's alpha for each level of `environment_lobes`. The last one's lobe is the cosine, so that is the matte light.
inline constexpr float environment_alphas[roughest_environment_level + 1] = {0, 1 / 27.0f, 1 / 9.0f, 1 / 3.0f, 1};
/// One for each quarter of each face of the cube.
inline constexpr int environment_source_count = 24;

/// A small, bright part of the sky, such as the sun. It is taken out of the filtered cube, and lights as a disc.
struct EnvironmentSource {
    Vec3f direction;  ///< Towards it.
    float radius;     ///< In radians.
    Vec3f color;      ///< As a directional light's. It is black where a quarter has no source.
    float taken;      ///< How much of it has been taken out, from 0 to 1.
};

struct LightData {
    Vec3f position;
    int type;  ///< A LightType.
    Vec3f direction;
    float inverse_range_squared;
    Vec3f color;  ///< Times its intensity.
    /// From its own axes to the cookie: 1 / tan(angle / 2) for a spot, and 1 / cookie_size for a directional light.
    float cookie_scale;
    Vec3f right;
    int cookie;  ///< A slot among the flat cookies or the cube ones, or -1.
    Vec3f up;
    int shadows = 0;  ///< A Shadows.
    int first_shadow_view = 0, shadow_view_count = 0;
    float shadow_strength = 1, shadow_bias = 0, shadow_normal_bias = 0;
    int falloff = 0;  ///< A Falloff.
    /// With an inner angle, a spot's cone is saturate(cosine x scale + offset)^2. Without one, the scale is 0.
    float cone_scale = 0, cone_offset = 0;

    bool is(LightType kind) const { return type == static_cast<int>(kind); }
};

/// A cascade, a cube's face or a spot's view. Its number is its layer in the shadow maps.
struct ShadowView {
    Mat4f view_projection;
    Vec3f forward;
    float texel_size;  ///< In the world or, for a perspective view, at a distance of 1.
    float reach = 0;   ///< The eye depth at which the next cascade takes over.
    Vec3f padding{};
};

}  // namespace tessera
