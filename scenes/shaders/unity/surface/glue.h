// The HLSL that joins a user's functions to the passes in library/tessera/surface/, whose comments name its parts.
// Its variables begin with tessera_, so that none hides a function of the user's.
#pragma once

#include "scenes/shaders/unity/surface/signature.h"

namespace tessera::unity {

/// For Stages.cginc.
std::string surface_glue(const SurfaceSignature& signature, const SurfaceOptions& options);
/// For Tessellation.cginc.
std::string tessellation_glue(const SurfaceSignature& signature, const SurfaceOptions& options);
/// For Forward.cginc.
std::string forward_glue(const SurfaceSignature& signature, const SurfaceOptions& options);
/// For Deferred.cginc.
std::string deferred_glue(const SurfaceSignature& signature, const SurfaceOptions& options);

}  // namespace tessera::unity
