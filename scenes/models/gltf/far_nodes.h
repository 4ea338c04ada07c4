#pragma once

#include "scenes/models/far_origin.h"

namespace tessera::gltf {

/// What the file says of an object, beyond what floats hold.
struct ExactPlace {
    Vec3d position{};
    /// False where more than its children hang on its place: a light, a camera, a skin or an animation.
    bool is_only_a_group = false;
};

/// If the model lies far off, this moves it to the origin and then hangs it from its true place. Parents must come
/// before their children. Returns what it has added to each object's position.
std::vector<Vec3d> bring_near(Model& model, std::span<const ExactPlace> places);

}  // namespace tessera::gltf
