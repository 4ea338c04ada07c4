#include <tessera/pipeline/feature.h>

namespace tessera {

FeatureContext::~FeatureContext() = default;
Feature::~Feature() = default;

const std::vector<std::string>& event_names() {
    static const std::vector<std::string> names = [] {
        std::vector<std::string> list;
        for (const std::string stage :
             {"depth_texture", "depth_normals_texture", "shadows", "gbuffer", "lighting", "final_pass",
              "forward_opaque", "skybox", "motion_vectors", "image_effects_opaque", "forward_alpha"}) {
            list.insert(list.end(), {"before_" + stage, "after_" + stage});
        }
        list.insert(list.end(),
                    {"before_image_effects", "after_motion_blur", "after_image_effects", "after_everything"});
        return list;
    }();
    return names;
}

void filter_camera_color(CommandBuffer& commands, std::shared_ptr<const Material> material) {
    const char* const copy = "camera_color_copy";
    commands.add(op::GetTemporary{copy});
    commands.add(op::Blit{target::camera, copy});
    commands.add(op::Blit{copy, target::camera, std::move(material)});
    commands.add(op::ReleaseTemporary{copy});
}

}  // namespace tessera
