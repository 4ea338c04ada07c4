#pragma once

#include "pipeline/frame/frame_context.h"

namespace tessera {

/// Draws the shadow maps that one camera needs, and sets the globals that light_sources.h reads. It leaves other
/// targets bound, and other matrices set.
void draw_shadows(const FrameContext& frame, const CameraView& view, uint32_t layers);

}  // namespace tessera
