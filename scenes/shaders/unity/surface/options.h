// The words of a `#pragma surface`.
#pragma once

#include <span>
#include <string>

#include <tessera/core/error.h>

namespace tessera::unity {

enum class SurfaceBlend : uint8_t { opaque, fade, premultiplied, decal_add, decal_blend };

struct SurfaceOptions {
    /// The user's functions. All but the first two may be empty.
    std::string surface{}, lighting{}, vertex{}, final_color{}, final_gbuffer{}, tessellate{};
    /// The user's variables, or empty.
    std::string alpha_cutoff{}, phong_amount{};
    SurfaceBlend blend = SurfaceBlend::opaque;
    bool keep_alpha = false, add_shadow = false, full_forward_shadows = false, half_as_view = false;
    bool no_shadow = false, no_ambient = false, no_vertex_lights = false, no_fog = false, no_instancing = false;
    bool no_forward = false, no_forward_add = false, no_deferred = false;

    bool is_standard() const { return lighting == "Standard" || lighting == "StandardSpecular"; }
    bool is_transparent() const { return blend == SurfaceBlend::fade || blend == SurfaceBlend::premultiplied; }
};

/// Unity passes over a word that it does not know, and so does this, with a warning.
SurfaceOptions read_surface_options(std::span<const std::string> words, const WarningHandler& warn);

}  // namespace tessera::unity
