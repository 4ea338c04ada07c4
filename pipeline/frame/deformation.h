#pragma once

#include "pipeline/lowering/visibility.h"

namespace tessera {

/// An object with a mesh, as it stands at a time: morphed, skinned and placed. `world` holds the scene's matrices at
/// that time. Throws if its deformation does not fit its mesh or its skin.
PlacedObject place_mesh(const Object& object, size_t index, const Mat4f& to_world, std::span<const Mat4f> world,
                        double time);

}  // namespace tessera
