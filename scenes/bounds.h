#pragma once

#include <tessera/pipeline/scene.h>

namespace tessera {

struct SceneBounds {
    Vector<double, 3> low, high;
};

/// The box around the vertices of a scene's visible objects at one moment, in the coordinates of its files. There is
/// none if it has no vertices.
TESSERA_API std::optional<SceneBounds> bounds_of(const Scene& scene, double time = 0);

}  // namespace tessera
