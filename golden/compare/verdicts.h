// Which pixels differ. Colour, depth and whole numbers each have a measure of their own.
#pragma once

#include "golden/compare/image_pair.h"

namespace tessera {

struct Verdict {
    enum Kind : uint8_t { masked, tolerated, differs };

    Kind kind = tolerated;
    bool stencil_differs = false;  ///< That which goes with a depth.
    double difference = 0;         ///< In the unit of `Comparison::largest_difference`.
    double steps = 0;              ///< The same in the unit of `CompareOptions::max_diff`.
    double squared_color_error = 0;
};

std::vector<Verdict> judge_row(const ImagePair& images, int y, const CompareOptions& options);

}  // namespace tessera
