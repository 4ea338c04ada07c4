#pragma once

#include <tessera/pipeline/scene.h>

namespace tessera {

/// A light as shaders read it, in world space.
struct LightData {
    Vec3f position;
    int type;  ///< A LightType.
    Vec3f direction;
    float inverse_range_squared;
    Vec3f color;  ///< Times its intensity.
    float inverse_tan_half_angle;

    bool is(LightType kind) const { return type == static_cast<int>(kind); }
};

}  // namespace tessera
