#pragma once

#include <tessera/pipeline/light_data.h>

#include "pipeline/camera_extensions.h"

namespace tessera {

/// The scene at one moment, and where its frame is being recorded.
struct FrameContext {
    const Scene& scene;
    double time;
    std::vector<Mat4f> world;
    std::vector<LightData> lights;
    FrameResources& resources;
    Lowering& lowering;
};

/// Records one camera's stages and events, into the targets `camera_target` and `camera_depth`.
class CameraFrame {
public:
    CameraFrame(const FrameContext& frame, const Camera& camera, Vec2i size);

    void record();

private:
    /// Fires `before`, records the stage as a sample of its name, and fires the event after `before`.
    template <class Body>
    void stage(Event before, Body body);

    void place_objects();
    void set_camera_globals();
    void bind_camera();
    void clear();
    void draw_depth_texture();
    void copy_depth_texture();
    void draw_depth_normals_texture();
    void draw_sky();
    void run_image_effects();

    const FrameContext& frame_;
    const Camera& camera_;
    FrameResources& resources_;
    Lowering& lowering_;
    CameraExtensions extensions_;
    std::vector<PlacedObject> placed_;
};

}  // namespace tessera
