#pragma once

#include "pipeline/frame/camera_frame.h"

namespace tessera {

/// The target that holds the finished picture of the cameras that have no target of their own.
inline constexpr const char* final_image = "final_image";

/// Records each camera into its destination, and then the final image. `histories` has an entry for each camera.
void record_cameras(const FrameContext& frame, std::span<CameraHistory> histories);

}  // namespace tessera
