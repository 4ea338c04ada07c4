#pragma once

#include <tessera/pipeline/light_data.h>

namespace tessera {

/// The scene's lights at one moment.
struct PlacedLights {
    std::vector<LightData> data;
    PropertyValues cookies;  ///< The globals that their cookies' slots name.
};

/// Throws for a light whose direction, range, angle or cookie makes no sense.
PlacedLights place_lights(const Scene& scene, std::span<const Mat4f> world, double time);

/// From a light's own space, in which it shines down -z, to the world.
Mat4f pose_of(const LightData& light);

/// A box around all that a point or spot light can reach, in its own space.
Bounds reach_of(const Light& light);

}  // namespace tessera
