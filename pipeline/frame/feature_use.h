#pragma once

#include <tessera/pipeline/scene.h>

#include "pipeline/frame/name_use.h"

namespace tessera {

/// A feature's materials and commands are its own, and show only when it is asked for its passes.
NameUse use_by_features(const Scene& scene, const std::vector<Mat4f>& world, double time, double fps);
/// At time 0.
NameUse use_by_features(const Scene& scene);

}  // namespace tessera
