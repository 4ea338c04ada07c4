#include "pipeline/lights.h"

#include <tessera/core/host_math.h>

#include "pipeline/camera_view.h"

namespace tessera {

LightData place_light(const Light& light, std::span<const Mat4f> world, double time) {
    const Mat4f parent = parent_matrix(light.parent, world);
    const Vector<double, 3> direction = transform_direction(parent, light.direction.at(time));
    if (!(length(direction) > 0) && light.type != LightType::point) throw Error("a light's direction must not be zero");
    if (!(light.range > 0)) throw Error("a light's range must be above 0");
    if (!(light.angle > 0 && light.angle < 180)) throw Error("a spot light's angle must lie between 0 and 180 degrees");
    return {.position = transform_point(parent, light.position.at(time)),
            .type = static_cast<int>(light.type),
            .direction = light.type == LightType::point ? Vec3f{0, -1, 0} : Vec3f(normalize(direction)),
            .inverse_range_squared = 1 / (light.range * light.range),
            .color = light.color.at(time) * light.intensity.at(time),
            .inverse_tan_half_angle = static_cast<float>(1 / host::tan_degrees(light.angle / 2.0))};
}

}  // namespace tessera
