#include <tessera/pipeline/feature.h>

namespace tessera {

FeatureContext::~FeatureContext() = default;
Feature::~Feature() = default;

void PipelineSettings::validate() const {
    ImageDesc{.samples = samples}.validate();
    if (path == RenderPath::deferred && samples > 1) {
        throw Error(
            R"(the deferred path has no MSAA; leave "samples" at 1, and add the feature "fxaa" or "taa" (FXAA, TAA))");
    }
    if (path == RenderPath::deferred && depth_normals_texture) {
        throw Error(R"(the deferred path has no depth-normals texture; its normals are in "gbuffer2")");
    }
    if (!is_depth(depth_format)) throw Error("the depth format must be one that holds depth");
    if (path == RenderPath::deferred && !has_stencil(depth_format))
        throw Error("the deferred path needs a depth format with stencil, in which it marks its pixels");
    if (!(shadow_distance > 0)) throw Error("the shadow distance must be above 0");
    if (shadow_cascades != 1 && shadow_cascades != 2 && shadow_cascades != 4) {
        throw Error("there can be 1, 2 or 4 shadow cascades");
    }
    if (shadow_resolution < 16 || shadow_resolution > 8192) throw Error("the shadow resolution must be 16 to 8192");
}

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
