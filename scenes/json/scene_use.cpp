#include "scenes/json/scene_use.h"

#include "pipeline/frame/camera_extensions.h"
#include "pipeline/frame/camera_view.h"

namespace tessera {

std::vector<const CommandBuffer*> command_buffers_of(const Scene& scene) {
    std::vector<const CommandBuffer*> buffers{&scene.commands};
    std::set<const CommandBuffer*> seen{nullptr};
    for (const Camera& camera : scene.cameras) {
        for (const Camera::Extension& extension : camera.extensions) {
            if (seen.insert(extension.commands.get()).second) buffers.push_back(extension.commands.get());
        }
    }
    return buffers;
}

NameUse use_in_file(const Scene& scene) {
    NameUse use;
    for (const auto& material : {scene.sky, scene.environment, scene.pipeline.light_shader}) use.add(material.get());
    for (const Object& object : scene.objects) {
        for (const auto& material : object.all_materials()) use.add(material.get());
        use.add(object.properties);
    }
    for (const CommandBuffer* buffer : command_buffers_of(scene)) use.add(buffer);
    use.add(scene.globals);
    use.read.insert(scene.output);
    return use;
}

NameUse use_by_features(const Scene& scene) {
    NameUse all;
    const std::vector<Mat4f> world = world_matrices(scene.objects, 0);
    for (const Camera& camera : scene.cameras) {
        const CameraView view =
            at_place(camera.place, [&] { return view_of(camera, scene.left_handed, world, scene.size, 0, 60); });
        const CameraExtensions extensions(camera, view, scene.pipeline, 1);
        // It knows materials by their addresses, so it must not outlive these.
        NameUse use;
        extensions.add_use_to(use);
        for (const Object& object : extensions.objects()) {
            for (const auto& material : object.all_materials()) use.add(material.get());
        }
        all.read.merge(use.read);
        all.given.merge(use.given);
    }
    return all;
}

}  // namespace tessera
