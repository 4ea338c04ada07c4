// Unity's built-in shader variables, worked out from the frame.
#pragma once

#include <tessera/pipeline/light_data.h>

#include "pipeline/lowering/derived_values.h"

namespace tessera::unity {

/// All that a variable may depend on.
struct DrawFacts {
    const FrameResources& resources;
    FrameTimes times;
    Conventions conventions;
    /// The camera's, also while a light's matrices or a blit's are in use.
    CameraView camera{};
    Mat4f to_world{}, previous_to_world{};
    uint32_t first_instance = 0;  ///< Of instances that are drawn one by one.
    /// The draw's own. These three lead to the shader's clip space.
    Mat4f view{}, projection{}, view_projection{};
    /// What the inverse matrices are of. In a blit they are still the camera's.
    Mat4f invertible_projection{}, invertible_view_projection{};

    std::span<const LightData> lights{};
    int light = -1;                   ///< The one that the pass draws.
    std::vector<int> other_lights{};  ///< Those that reach the object, but for the main one.
    bool draws_forward_base = false, draws_shadow_map = false, draws_deferred_light = false, covers_target = false;

    /// A matrix that leads to the frame's clip space, so that it leads to the shader's.
    Mat4f for_shader(const Mat4f& as_drawn) const;
};

struct Variable {
    std::string_view name;
    Value (*of)(const DrawFacts&);
};

/// Null for any other name.
const Variable* find_variable(std::string_view name);

/// Tessera's name for a texture or buffer of the frame that Unity or its library knows by another. Else it is empty.
std::string_view frame_name_of(std::string_view name);

/// Whether a blit gives its source to a texture of this name.
bool takes_blit_source(std::string_view name);

/// For `_MainTex_ST`, `_MainTex_TexelSize` and `_MainTex_HDR` it is `_MainTex`. Else it is empty.
std::string_view texture_described_by(std::string_view name);
/// The value of such a variable. A texture that is missing counts as one texel.
Vec4f describe_texture(std::string_view name, const TextureBinding* texture);

}  // namespace tessera::unity
