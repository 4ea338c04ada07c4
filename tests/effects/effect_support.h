#pragma once

#include <tessera/pipeline/procedural.h>
#include <tessera/scenes/scene_file.h>

#include "support/support.h"

namespace tessera::test {

inline Scene example(const std::string& name, Vec2i size, const std::vector<std::string>& overrides = {}) {
    return load_scene(source_path("scenes/examples/" + name + ".json"), registry(),
                      {.size = size, .overrides = overrides});
}

/// A camera at the origin with a fov of 90 degrees. Before its opaque objects, the image is painted with `paint(uv)`.
inline Scene backdrop(Vec2i size, const std::function<Vec4f(Vec2f)>& paint) {
    Scene scene{.size = size, .pipeline = {.hdr = true}, .cameras = {{.fov = 90, .near = 1, .far = 100}}};
    scene.textures["backdrop"] = {std::make_shared<Image>(paint_texture(size, paint))};
    const auto commands = std::make_shared<CommandBuffer>();
    commands->add(op::Blit{"backdrop", target::camera});
    scene.cameras[0].add_command_buffer(Event::before_forward_opaque, commands);
    return scene;
}

/// Red and green are each pixel's own place from the centre, so a distorted image tells where it was sampled.
inline Scene ruler(Vec2i size) {
    return backdrop(size, [=](Vec2f uv) { return Vec4f{(uv - 0.5f) * Vec2f(size), 0, 1}; });
}

/// A square that faces that camera, and covers a share of the image's height.
inline Object pane(std::shared_ptr<const Material> material, float distance, float share = 0.5f) {
    return {.mesh = std::make_shared<const Mesh>(registry().mesh("quad")()),
            .material = std::move(material),
            .position = {0, 0, -distance},
            .scale = Vec3f(2 * distance * share)};
}

inline std::shared_ptr<Image> constant_normal(Vec2f lean, float alpha = 1) {
    return std::make_shared<Image>(paint_texture({1, 1}, [=](Vec2f) { return Vec4f{lean * 0.5f + 0.5f, 1, alpha}; }));
}

inline Pixels camera_color(const Scene& scene) { return render(scene, {.target = target::camera}); }

}  // namespace tessera::test
