#pragma once

#include <tessera/pipeline/light_data.h>

#include "pipeline/frame/hidden_objects.h"

namespace tessera {

/// The scene's lights at one moment, without those that are hidden.
struct PlacedLights {
    std::vector<Light> lights;  ///< With the range and the angles of that moment.
    std::vector<LightData> data;
    PropertyValues cookies;  ///< The globals that their cookies' slots name.
};

/// Throws for a light whose direction, range, angle or cookie makes no sense.
PlacedLights place_lights(const Scene& scene, std::span<const Mat4f> world, const HiddenObjects& hidden, double time);

/// From a light's own space, in which it shines down -z, to the world.
Mat4f pose_of(const LightData& light);

/// A box around all that a point or spot light can reach, in its own space.
Bounds reach_of(const Light& light);

}  // namespace tessera
