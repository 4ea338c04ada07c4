#pragma once

#include <tessera/pipeline/scene.h>

#include "pipeline/lowering/frame_values.h"

namespace tessera {

/// The globals that every frame starts with. They replace any of the scene's own that has the same name.
inline PropertyValues scene_globals(const Scene& scene, double time) {
    const Fog& fog = scene.fog;
    return {{time_global, time},         {"ambient", scene.ambient}, {"fog_mode", static_cast<int>(fog.mode)},
            {"fog_color", fog.color},    {"fog_start", fog.start},   {"fog_end", fog.end},
            {"fog_density", fog.density}};
}

}  // namespace tessera
