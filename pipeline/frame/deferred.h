#pragma once

#include "pipeline/frame/frame_context.h"

namespace tessera {

/// One camera's G-buffer, lighting and final pass. Each `begin_` binds the targets that its stage's events see.
class DeferredStages {
public:
    DeferredStages(const FrameContext& frame, const CameraView& view);

    void begin_gbuffer();
    /// Returns the visible objects that it leaves to the forward stage.
    std::vector<const PlacedObject*> fill_gbuffer();
    void begin_lighting();
    void draw_lights();
    void draw_final_pass();

private:
    struct Volume {
        std::shared_ptr<const Mesh> mesh;
        Mat4f to_clip, to_world;
    };

    std::optional<Volume> volume_of(const Light& light, const LightData& placed) const;

    const FrameContext& frame_;
    const PipelineSettings& settings_;
    Mat4f view_projection_, drawn_view_projection_;  ///< The second is reversed, if depth is.
    std::shared_ptr<const Mesh> sphere_, pyramid_;
};

}  // namespace tessera
