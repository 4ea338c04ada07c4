#pragma once

#include "golden/compare/image_pair.h"

namespace tessera {

/// Over the pixels that the mask leaves in.
struct FlipTally {
    double sum = 0, largest = 0;
};

/// HDR-FLIP takes floats as linear light. LDR-FLIP takes all else as sRGB, clamped to 0..1. Both ignore alpha.
FlipTally measure_flip(const ImagePair& images);

/// HDR-FLIP's tone curve, x (a x + b) / (x (c x + d) + e): Narkowicz's fit to ACES, for light scaled by 0.6.
struct ToneCurve {
    static constexpr double a = 0.6 * 0.6 * 2.51, b = 0.6 * 0.03, c = 0.6 * 0.6 * 2.43, d = 0.6 * 0.59, e = 0.14;
};

/// The factors that HDR-FLIP scales the light by, to look at it through the tone curve.
std::vector<double> flip_exposures(const ImagePair& images);

}  // namespace tessera
