#pragma once

#include <tessera/pipeline/light_data.h>

namespace tessera {

/// Throws for a light without a direction, or with a range or an angle that makes no sense.
LightData place_light(const Light& light, std::span<const Mat4f> world, double time);

}  // namespace tessera
