#pragma once

#include "raster/spirv/code/wide_code.h"

namespace tessera::spirv {

/// Any use of an image but an atomic. `exchanged` is the frame's exchange words.
void run_image_call(const Call& call, const ImageView& image, void* exchanged);

}  // namespace tessera::spirv
