#pragma once

#include "pipeline/frame/frame_context.h"

namespace tessera {

/// Draws and filters the scene's environment, if any surface can use it, and sets the globals that ambient.h reads.
void draw_environment(const FrameContext& frame);

}  // namespace tessera
