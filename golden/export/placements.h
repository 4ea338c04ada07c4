#pragma once

#include "golden/export/stage.h"

namespace tessera::portable {

/// Makes a stage apply its textures' tiling, rotation and offset itself, which in Tessera is the sampler's work.
void apply_placements(StageInWork& stage, const std::vector<Resource>& resources, const Variant& variant);

}  // namespace tessera::portable
