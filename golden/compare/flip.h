#pragma once

#include "golden/compare/image_pair.h"

namespace tessera {

/// Over the pixels that the mask leaves in.
struct FlipTally {
    double sum = 0, largest = 0;
};

/// Takes the values as sRGB, clamped to 0..1, and ignores alpha.
FlipTally measure_flip(const ImagePair& images);

}  // namespace tessera
