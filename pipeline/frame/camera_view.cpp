#include "pipeline/frame/camera_view.h"

#include <cmath>

#include <fmt/core.h>

namespace tessera {

void check_lens(const Camera& camera, double time) {
    if (!(camera.near < camera.far))
        throw Error(fmt::format("near ({}) must be less than far ({})", camera.near, camera.far));
    if (camera.orthographic_size) {
        if (*camera.orthographic_size > 0 && !std::isinf(camera.far)) return;
        throw Error("an orthographic camera needs a size above 0, and a finite far");
    }
    const float fov = camera.fov.at(time);
    if (!(fov > 0 && fov < 180)) throw Error(fmt::format("the fov must lie between 0 and 180 degrees, not {}", fov));
    if (!(camera.near > 0)) throw Error("a perspective camera's near must be above 0");
}

Mat4f projection_of(const Camera& camera, float aspect, double time) {
    check_lens(camera, time);
    return camera.orthographic_size ? orthographic(*camera.orthographic_size, aspect, camera.near, camera.far)
                                    : perspective(camera.fov.at(time), aspect, camera.near, camera.far);
}

Mat4f parent_matrix(std::optional<size_t> parent, std::span<const Mat4f> world) {
    if (parent && *parent >= world.size()) throw Error("the parent does not exist");
    return parent ? world[*parent] : Mat4f();
}

CameraView view_of(const Camera& camera, std::span<const Mat4f> world, Vec2i size, double time, double fps) {
    const Vec3f position = camera.position.at(time);
    Mat4f pose = camera.look_at ? look_at(position, camera.look_at->at(time), camera.up)
                                : Transform{position, camera.rotation.at(time)}.matrix();
    if (camera.parent) {
        const Mat4f scaled = parent_matrix(camera.parent, world) * pose;
        pose = look_at({0, 0, 0}, -scaled.column[2].xyz(), scaled.column[1].xyz());
        pose.column[3] = scaled.column[3];
    }
    return {.size = size,
            .time = time,
            .fps = fps,
            .camera_to_world = pose,
            .view = inverse(pose),
            .projection = projection_of(camera, static_cast<float>(size.x) / static_cast<float>(size.y), time),
            .near = camera.near,
            .far = camera.far,
            .orthographic = camera.orthographic_size.has_value()};
}

CameraView jittered(CameraView view, Vec2f pixels) {
    if (pixels == Vec2f()) return view;
    const Vec2f shift = pixels * Vec2f{2, -2} / Vec2f(view.size);
    view.projection = Transform{.position = {shift, 0}}.matrix() * view.projection;
    return view;
}

Rect viewport_of(const Camera& camera, Vec2i destination_size) {
    const auto [x, y, width, height] = camera.viewport;
    constexpr float slack = 1e-4f;  // So that thirds add up.
    if (!(x >= 0 && y >= 0 && width > 0 && height > 0 && x + width <= 1 + slack && y + height <= 1 + slack)) {
        throw Error("a camera's viewport is [x, y, width, height] in fractions of the image, and must lie within it");
    }
    // Each edge is rounded by itself, so that neighbouring viewports meet.
    const auto edge = [](float fraction, int size) {
        return std::min(size, static_cast<int>(std::floor(double{fraction} * size + 0.501)));
    };
    const int left = std::min(edge(x, destination_size.x), destination_size.x - 1);
    const int top = std::min(edge(y, destination_size.y), destination_size.y - 1);
    return {left, top, std::max(1, edge(x + width, destination_size.x) - left),
            std::max(1, edge(y + height, destination_size.y) - top)};
}

}  // namespace tessera
