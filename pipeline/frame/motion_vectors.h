#pragma once

#include "pipeline/frame/frame_context.h"

namespace tessera {

/// Fills the global `motion_vectors_texture`, and leaves it bound.
void draw_motion_vectors(const FrameContext& frame, const Camera& camera, const CameraView& view);

}  // namespace tessera
