// What the generator must know of the user's code: its structs, and the forms that its functions have.
#pragma once

#include <optional>

#include <tessera/scenes/hlsl.h>

#include "scenes/shaders/unity/surface/options.h"

namespace tessera::unity {

struct SurfaceSignature {
    HlslStruct vertex{}, input{}, output{};
    std::vector<HlslVariable> globals{};
    bool writes_normal = false;
    bool vertex_fills_input = false;  ///< The vertex function has a second parameter.
    bool tessellation_takes_corners = false;
    /// A lighting model takes a UnityGI, or else the light's direction and attenuation; and perhaps the view direction.
    bool lighting_takes_gi = false, lighting_takes_view = false;
    bool has_deferred = false, deferred_takes_view = false;

    bool declares(std::string_view global) const;
};

bool has_member(const HlslStruct& structure, std::string_view name);

/// Throws if a function that the options name is missing, or has none of the forms that Unity allows.
SurfaceSignature read_signature(const ParsedHlsl& code, const SurfaceOptions& options);

}  // namespace tessera::unity
