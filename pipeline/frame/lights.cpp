#include "pipeline/frame/lights.h"

#include <cmath>

#include <fmt/core.h>

#include <tessera/core/host_math.h>

#include "pipeline/frame/camera_view.h"

namespace tessera {
namespace {

/// Gives each different cookie a slot among the globals, since the forward path needs all of them in one draw.
class CookieSlots {
public:
    explicit CookieSlots(PropertyValues& globals) : globals_(globals) {}

    int slot_of(const Light& light) {
        if (!light.cookie.image) return -1;
        const bool cube = light.type == LightType::point;
        if (light.cookie.image->desc().kind != (cube ? ImageKind::cube : ImageKind::flat)) {
            throw Error("a point light's cookie is a cube map, and that of any other light a flat texture");
        }
        TextureBinding cookie = light.cookie;
        cookie.sampler.wrap.fill(light.type == LightType::directional ? Wrap::repeat : Wrap::clamp);
        const int most = cube ? max_cube_cookies : max_flat_cookies;
        for (int slot = 0; slot < most; ++slot) {
            const Value& held =
                globals_.try_emplace(fmt::format("{}{}", cube ? "cube_cookie" : "cookie", slot), cookie).first->second;
            if (std::get<TextureBinding>(held) == cookie) return slot;
        }
        throw Error(
            fmt::format("the lights may have at most {} different {} cookies; those that name one texture share it",
                        most, cube ? "cube" : "flat"));
    }

private:
    PropertyValues& globals_;
};

void check(const Light& light) {
    if (!(light.range > 0)) throw Error("a light's range must be above 0");
    if (!(light.angle > 0 && light.angle < 180)) throw Error("a spot light's angle must lie between 0 and 180 degrees");
    if (light.inner_angle && !(*light.inner_angle >= 0 && *light.inner_angle <= light.angle))
        throw Error("a spot light's inner angle must lie between 0 and its angle");
    if (!(light.cookie_size > 0)) throw Error("a cookie's size must be above 0");
    if (!(light.shadow_strength >= 0 && light.shadow_strength <= 1)) throw Error("a shadow's strength must be 0 to 1");
}

Light with_shape_at(Light light, double time) {
    const auto& [range, angle, inner_angle] = light.keys;
    // A spline may overshoot what its keys keep to.
    if (range) light.range = std::max(range->at(time).x, 1e-6f);
    if (angle) light.angle = std::clamp(angle->at(time).x, 0.01f, 179.0f);
    if (inner_angle) light.inner_angle = std::max(inner_angle->at(time).x, 0.0f);
    if ((angle || inner_angle) && light.inner_angle) light.inner_angle = std::min(*light.inner_angle, light.angle);
    return light;
}

bool has_direction(Vec3f v) { return std::isnormal(dot(v, v)); }

/// A scale of zero leaves a light no direction. It then points as it would with any scale near that.
Mat4f parent_of(const Light& light, const Scene& scene, std::span<const Mat4f> world, double time) {
    const Mat4f parent = parent_matrix(light.parent, world);
    if (light.type == LightType::point || has_direction(transform_direction(parent, light.direction.at(time))))
        return parent;
    Mat4f turn;
    for (std::optional<size_t> above = light.parent; above; above = scene.objects[*above].parent) {
        const Object& object = scene.objects[*above];
        if (!object.matrix) turn = Transform{.rotation = object.rotation.at(time)}.matrix() * turn;
    }
    turn.column[3] = parent.column[3];
    return turn;
}

LightData place_light(const Light& light, const Mat4f& parent, double time, int cookie) {
    check(light);
    const Vec3f direction =
        transform_direction(parent, light.type == LightType::point ? Vec3f{0, 0, -1} : light.direction.at(time));
    if (direction == Vec3f() && light.type != LightType::point) throw Error("a light's direction must not be zero");
    const Mat4f axes = !has_direction(direction) ? Mat4f() : look_at({}, direction, parent.column[1].xyz());
    const double outer = host::cos_degrees(light.angle / 2.0);
    const double cone_scale =
        light.inner_angle ? 1 / std::max(host::cos_degrees(*light.inner_angle / 2.0) - outer, 0.001) : 0;
    return {.position = transform_point(parent, light.position.at(time)),
            .type = static_cast<int>(light.type),
            .direction = -axes.column[2].xyz(),
            .inverse_range_squared = 1 / (light.range * light.range),
            .color = light.color.at(time) * light.intensity.at(time),
            .cookie_scale = static_cast<float>(
                1 / (light.type == LightType::spot ? host::tan_degrees(light.angle / 2.0) : light.cookie_size)),
            .right = axes.column[0].xyz(),
            .cookie = cookie,
            .up = axes.column[1].xyz(),
            .shadows = static_cast<int>(light.shadows),
            .shadow_strength = light.shadow_strength,
            .shadow_bias = light.shadow_bias,
            .shadow_normal_bias = light.shadow_normal_bias,
            .falloff = static_cast<int>(light.falloff),
            .cone_scale = static_cast<float>(cone_scale),
            .cone_offset = static_cast<float>(-outer * cone_scale)};
}

}  // namespace

PlacedLights place_lights(const Scene& scene, std::span<const Mat4f> world, const HiddenObjects& hidden, double time) {
    PlacedLights placed;
    CookieSlots slots(placed.cookies);
    for (const Light& given : scene.lights) {
        if (hidden.contains(given.parent)) continue;
        const Light& light = placed.lights.emplace_back(with_shape_at(given, time));
        at_place(light.place, [&] {
            placed.data.push_back(place_light(light, parent_of(light, scene, world, time), time, slots.slot_of(light)));
        });
        // A flat cookie is seen from the light, as a camera there would see it.
        if (scene.left_handed && light.type != LightType::point) placed.data.back().right *= -1.0f;
    }
    return placed;
}

Mat4f pose_of(const LightData& light) {
    const bool is_left_handed = dot(cross(light.right, light.up), light.direction) > 0;
    return {
        {{is_left_handed ? -light.right : light.right, 0}, {light.up, 0}, {-light.direction, 0}, {light.position, 1}}};
}

Bounds reach_of(const Light& light) {
    if (light.type != LightType::spot) return {Vec3f(-light.range), Vec3f(light.range)};
    const float side = light.range * static_cast<float>(host::sin_degrees(light.angle / 2.0));
    return {{-side, -side, -light.range}, {side, side, 0}};
}

}  // namespace tessera
