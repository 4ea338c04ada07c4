#include "pipeline/frame/feature_use.h"

#include "pipeline/frame/camera_extensions.h"
#include "pipeline/frame/camera_view.h"

namespace tessera {

NameUse use_by_features(const Scene& scene, const std::vector<Mat4f>& world, double time, double fps) {
    NameUse all;
    for (const Camera& camera : scene.cameras) {
        const CameraView view =
            at_place(camera.place, [&] { return view_of(camera, scene.left_handed, world, scene.size, time, fps); });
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

NameUse use_by_features(const Scene& scene) { return use_by_features(scene, world_matrices(scene.objects, 0), 0, 60); }

}  // namespace tessera
